package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"rts/client"
	"rts/protocol"
)

// A call is what a tool needs to answer.
type call struct {
	daemon     *client.Client
	replyBytes int
}

// A reply is a tool's answer.
type reply struct {
	text  string
	empty bool // it found nothing, though the text may have hints
}

// A remainder is what a page lost by being cut.
type remainder[T any] struct {
	items []T
	more  bool // the page that held them was not the last
}

// fitPage returns the longest page whose text fits a reply, and at least one
// item. A page that is too long is asked for again with a smaller limit, so its
// cursor is the daemon's own, and goes on exactly after the last item shown even
// if files change. page lies within params; items picks the list out of a result.
func fitPage[P, R, T any](ctx context.Context, c *call, method protocol.Method[P, R], style protocol.Style, params *P, page *protocol.Page, items func(*R) *[]T) (result R, cut remainder[T], err error) {
	var text []byte
	for {
		if result, err = client.Call(ctx, c.daemon, method, *params); err != nil {
			return result, cut, err
		}
		all := *items(&result)
		tooLong := func(n int) bool {
			head := result
			*items(&head) = all[:n]
			text = method.AppendBody(text[:0], style, params, &head)
			return len(text) > c.replyBytes
		}
		if len(all) <= 1 || !tooLong(len(all)) {
			return result, cut, nil
		}
		page.Limit = max(1, sort.Search(len(all), tooLong)-1)
		if cut.items == nil {
			cut = remainder[T]{all[page.Limit:], protocol.PagingOf(&result).NextCursor != ""}
		}
	}
}

// fitBudget calls a method that cuts its own result to the budget within params,
// and says how to go on. Unless the caller set that, it is chosen to fill a reply.
func fitBudget[P, R any](ctx context.Context, c *call, method protocol.Method[P, R], params *P, budget *int) (result R, text string, err error) {
	given := *budget != 0
	*budget = cmp.Or(*budget, c.replyBytes/protocol.BytesPerToken)
	for {
		if result, err = client.Call(ctx, c.daemon, method, *params); err != nil {
			return result, "", err
		}
		text = method.Text(params, &result)
		if given || len(text) <= c.tolerated() || *budget == 1 {
			return result, text, nil
		}
		*budget = max(1, *budget*c.replyBytes/len(text))
	}
}

// tolerated is the size up to which a reply is not worth cutting again.
func (c *call) tolerated() int { return c.replyBytes + c.replyBytes/8 }

// clipped cuts the text of one match that is too long for a reply by itself.
func (c *call) clipped(text string) string {
	if len(text) <= c.tolerated() {
		return text
	}
	return strings.ToValidUTF8(text[:c.replyBytes], "") + "…\nThis match is cut short: use read on its lines, or less context.\n"
}

// continuation says how to get what a page leaves out, after a sentence on where that is.
func continuation(paging *protocol.Paging, where string) string {
	if paging.NextCursor == "" {
		return ""
	}
	return fmt.Sprintf("%s Narrow with paths or globs, or repeat the call with cursor %q.\n", cmp.Or(where, "There is more."), paging.NextCursor)
}

// whereabouts sums up counts by file in one sentence, naming the fullest files,
// or directories if the files are many.
func whereabouts(byFile map[string]int, more bool) string {
	const named, distinct = 8, 16
	if len(byFile) == 0 {
		return ""
	}
	groups := byPrefix(byFile, 1)
	for depth := 2; !maps.Equal(groups, byFile); depth++ {
		finer := byPrefix(byFile, depth)
		if len(finer) > distinct && len(groups) > 1 {
			break
		}
		groups = finer
	}
	names := slices.SortedFunc(maps.Keys(groups), func(a, b string) int {
		return cmp.Or(groups[b]-groups[a], cmp.Compare(a, b))
	})
	total, parts := 0, []string{}
	for i, name := range names {
		if total += groups[name]; i < named {
			parts = append(parts, fmt.Sprintf("%s %d", name, groups[name]))
		} else if i == named {
			parts = append(parts, "…")
		}
	}
	bound := ""
	if more {
		bound = "over "
	}
	sentence := fmt.Sprintf("Not shown: %s%d more in %s (%s).", bound, total, protocol.Plural(len(byFile), "file"), strings.Join(parts, ", "))
	return string(protocol.AppendSafe(nil, sentence))
}

// byPrefix adds up counts by the first depth elements of their paths.
func byPrefix(byFile map[string]int, depth int) map[string]int {
	groups := map[string]int{}
	for file, n := range byFile {
		if parts := strings.SplitAfterN(file, "/", depth+1); len(parts) > depth {
			file = strings.TrimSuffix(file, parts[depth])
		}
		groups[file] += n
	}
	return groups
}
