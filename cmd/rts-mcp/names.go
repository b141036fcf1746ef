package main

import (
	"context"
	"slices"
	"strings"

	"rts/protocol"
)

// maxNames is how many names one call may ask about.
const maxNames = 8

// An answerer gives a tool's reply to its params.
type answerer[P any] func(context.Context, *call, P) (reply, error)

// forEachName lets a tool take several names at once, as "a|b". They share the
// reply's size. members picks the name and the cursor out of the params.
func forEachName[P any](answer answerer[P], members func(*P) (name *string, cursor string)) answerer[P] {
	return func(ctx context.Context, c *call, p P) (reply, error) {
		name, cursor := members(&p)
		names := splitNames(*name)
		switch {
		case len(names) == 1:
			return answer(ctx, c, p)
		case len(names) > maxNames:
			return reply{}, protocol.Errorf(protocol.InvalidParams, "name lists %d names; give at most %d", len(names), maxNames)
		case cursor != "":
			return reply{}, protocol.Errorf(protocol.InvalidParams, "a cursor continues one name; give only the one that it came under")
		}
		all := reply{empty: true}
		for i := range names {
			*name = names[i]
			share := max(c.replyBytes-len(all.text), c.replyBytes/maxNames) / (len(names) - i)
			one, err := answer(ctx, &call{c.daemon, share}, p)
			if protocol.CodeOf(err) == protocol.SymbolNotFound {
				one = reply{protocol.SafeLines(err.Error()) + "\n", true}
			} else if err != nil {
				return reply{}, err
			}
			heading := "# " + names[i]
			if one.empty {
				heading += ": nothing found"
			}
			all = reply{all.text + protocol.SafeLines(heading) + "\n" + one.text, all.empty && one.empty}
		}
		return all, nil
	}
}

// splitNames returns the names in "a|b". A bar that is part of a name, as in
// operator| or a heading, does not split it.
func splitNames(text string) []string {
	names := strings.Split(text, "|")
	for i := range names {
		names[i] = strings.TrimSpace(names[i])
	}
	isOdd := func(name string) bool {
		return strings.Contains(name, " ") || !strings.ContainsFunc(name, func(r rune) bool { return !notInIdentifier(r) })
	}
	if slices.ContainsFunc(names, isOdd) {
		return []string{text}
	}
	return names
}
