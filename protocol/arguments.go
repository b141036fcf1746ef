package protocol

import (
	"log/slog"
	"reflect"
	"strings"
)

// Arguments returns the params that are set, for a log: the start of each string
// and list, and no private member. What it returns keeps no large value alive.
func (m Method[P, R]) Arguments(params *P) []slog.Attr {
	const mostBytes, mostItems = 1024, 8
	start := func(s string) string {
		if len(s) <= mostBytes {
			return s
		}
		return strings.Clone(s[:mostBytes])
	}
	var attrs []slog.Attr
	fields, all := m.Params(), reflect.ValueOf(params).Elem()
	for i := range fields {
		f := &fields[i]
		switch v := all.FieldByIndex(f.index); {
		case f.Private || v.IsZero():
		case v.Kind() == reflect.Bool:
			attrs = append(attrs, slog.Bool(f.Name, true))
		case v.Kind() == reflect.Int:
			attrs = append(attrs, slog.Int64(f.Name, v.Int()))
		case v.Kind() == reflect.String:
			attrs = append(attrs, slog.String(f.Name, start(v.String())))
		default:
			list := v.Interface().([]string)
			attrs = append(attrs, slog.String(f.Name, start(strings.Join(list[:min(len(list), mostItems)], " "))))
		}
	}
	return attrs
}
