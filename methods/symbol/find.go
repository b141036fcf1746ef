package symbol

import (
	"context"
	"slices"

	"rts/internal/facts"
	"rts/methods"
	"rts/protocol"
	"rts/workspace"
)

// Find answers Index.FindSymbol.
func Find(ctx context.Context, snapshot *workspace.Snapshot, p protocol.FindSymbolParams) (protocol.FindSymbolResult, error) {
	return newRequest(ctx, snapshot).find(p)
}

func (r *request) find(p protocol.FindSymbolParams) (result protocol.FindSymbolResult, err error) {
	scope, err := methods.Scope(r.ctx, r.snapshot, p.Scope)
	if err != nil {
		return result, err
	}
	cursor, err := decodeRankCursor(p.Cursor)
	if err != nil {
		return result, err
	}
	m := r.newMatcher(scope, cursor, p.PageSize())
	for _, name := range p.Kind {
		if kind, _ := facts.ParseKind(name); !slices.Contains(m.kinds, kind) {
			m.kinds = append(m.kinds, kind)
		}
	}
	switch {
	case p.Name != "":
		err = m.exact(p.Name)
	case p.Pattern != "":
		err = m.glob(p.Pattern)
	default:
		err = m.fuzzy(p.Query)
	}
	if err == nil {
		err = m.fillPage(&result, p.PageSize())
	}
	if err == nil && len(result.Matches) == 0 && p.Cursor == "" && !p.NoSuggestions && !m.partial {
		err = m.explainMiss(&result, &p)
	}
	if err != nil {
		return result, err
	}
	return result, m.finish(&result.Paging, scope, len(result.Matches))
}

// fillPage describes the best results, as many as fit, and moves the cursor past them.
func (m *matcher) fillPage(result *protocol.FindSymbolResult, pageSize int) error {
	all, leaders := m.results()
	size := 0
	_, err := methods.Scan(m.ctx, m.snapshot, slices.Values(all[:min(len(all), pageSize)]),
		func(_ context.Context, reader *workspace.Reader) func(ranked[definition]) (protocol.Symbol, error) {
			return func(d ranked[definition]) (protocol.Symbol, error) {
				return describeFromDisk(reader, d.value, true), nil
			}
		},
		func(d ranked[definition], symbol protocol.Symbol) bool {
			if size += symbolSize(&symbol); size > protocol.MaxPageBytes && len(result.Matches) > 0 {
				return false
			}
			if len(result.Matches) < leaders {
				m.cursor.leaders = append(m.cursor.leaders, d.identity())
			} else {
				m.cursor.last = d.rank
			}
			result.Matches = append(result.Matches, symbol)
			return true
		})
	if len(result.Matches) < len(all) {
		result.Truncated, result.NextCursor = true, m.cursor.encode()
	}
	return err
}
