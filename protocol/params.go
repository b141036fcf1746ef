package protocol

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Decode decodes and validates params, which may be empty for none. Unknown
// members are refused first, then lengths, then types and ranges, then
// combinations. A null member counts as absent, and a lone string as a list of
// one. Every error is an *Error.
func (m Method[P, R]) Decode(params []byte) (P, error) { return m.decodeUnchecked(params, false) }

// DecodeLoose is Decode for the arguments of MCP hosts, which send numbers,
// booleans and lists inside strings, and "" for a member they mean to omit.
func (m Method[P, R]) DecodeLoose(params []byte) (P, error) { return m.decodeUnchecked(params, true) }

// DecodeRequest is Decode for the params of a parsed request. It spares large
// params a second check of their syntax.
func (m Method[P, R]) DecodeRequest(req *Request) (P, error) { return m.decode(req.Params, false) }

func (m Method[P, R]) decodeUnchecked(params []byte, loose bool) (p P, err error) {
	if len(params) > 0 && !wellFormed(params) {
		return p, Errorf(InvalidParams, "params are not valid JSON")
	}
	return m.decode(trimSpace(params), loose)
}

func (m Method[P, R]) decode(params []byte, loose bool) (p P, err error) {
	if err := m.decodeMembers(reflect.ValueOf(&p).Elem(), params, loose); err != nil {
		return p, err
	}
	if c, ok := any(&p).(interface{ check() error }); ok {
		err = c.check()
	}
	return p, err
}

func (s *Spec) decodeMembers(into reflect.Value, params []byte, loose bool) error {
	fields := s.Params()
	values := make([][]byte, len(fields))
	if len(params) > 0 && !isNull(params) {
		if params[0] != '{' {
			return Errorf(InvalidParams, "params must be an object with named members")
		}
		for name, value := range members(params) {
			i := slices.IndexFunc(fields, func(f Field) bool { return f.Name == name })
			if i < 0 {
				return s.unknownMember(name, loose)
			}
			if values[i] != nil {
				return Errorf(InvalidParams, "member %q is given twice; keep one", name)
			}
			values[i] = value
		}
	}
	var deferred error // the first fault that is not a length
	for i := range fields {
		f, value := &fields[i], values[i]
		if loose {
			value = f.unwrap(value)
		}
		if value == nil || isNull(value) {
			if !f.Optional {
				deferred = cmp.Or(deferred, Errorf(InvalidParams, "%s is required", f.Name))
			}
			continue
		}
		lengthErr, err := f.set(into.FieldByIndex(f.index), value)
		if lengthErr != nil {
			return lengthErr
		}
		deferred = cmp.Or(deferred, err)
	}
	return deferred
}

func (s *Spec) unknownMember(name string, loose bool) error {
	var names []string
	for _, f := range s.Params() {
		if !loose || !f.Expert {
			names = append(names, f.Name)
		}
	}
	known := cmp.Or(strings.Join(names, ", "), "none")
	if name == "cancel_id" || name == "deadline_ms" {
		known += " (" + name + " goes beside params, not in them)"
	}
	return Errorf(InvalidParams, "unknown member %s; the members are: %s", Quote(name), known)
}

// unwrap undoes what MCP hosts do to a value. It returns nil for one that is
// meant to be absent.
func (f *Field) unwrap(value []byte) []byte {
	if len(value) == 0 || value[0] != '"' {
		return value
	}
	if len(value) == len(`""`) && f.Optional {
		return nil
	}
	if f.Type.Kind() == reflect.String {
		return value
	}
	inner := trimSpace([]byte(unquote(value)))
	if !wellFormed(inner) || f.Type.Kind() == reflect.Slice && inner[0] != '[' {
		return value
	}
	return inner
}

// set stores value in into. A fault of length is returned apart from any other.
func (f *Field) set(into reflect.Value, value []byte) (lengthErr, err error) {
	switch f.Type.Kind() {
	case reflect.Bool:
		if value[0] != 't' && value[0] != 'f' {
			return nil, Errorf(InvalidParams, "%s must be true or false", f.Name)
		}
		into.SetBool(value[0] == 't')
	case reflect.Int:
		n, ok := integer(value, f.Min, f.Max)
		if !ok {
			return nil, Errorf(f.Code, "%s must be a whole number from %d to %d", f.Name, f.Min, f.Max)
		}
		into.SetInt(int64(n))
	case reflect.String:
		var s string
		s, lengthErr, err = f.text(value)
		into.SetString(s)
	default:
		var list []string
		list, lengthErr, err = f.list(value)
		into.Set(reflect.ValueOf(list))
	}
	return lengthErr, err
}

func (f *Field) list(value []byte) (list []string, lengthErr, err error) {
	if value[0] != '[' {
		s, lengthErr, err := f.text(value)
		return []string{s}, lengthErr, err
	}
	for item := range elements(value) {
		if len(list) == MaxListItems {
			return nil, Errorf(InvalidParams, "%s has more than %d items; split the request", f.Name, MaxListItems), nil
		}
		s, lengthErr, err := f.text(item)
		if lengthErr != nil || err != nil {
			return nil, lengthErr, err
		}
		list = append(list, s)
	}
	return list, nil, nil
}

func (f *Field) text(value []byte) (s string, lengthErr, err error) {
	if value[0] != '"' {
		if f.Type.Kind() == reflect.Slice {
			return "", nil, Errorf(InvalidParams, "%s must be a list of strings", f.Name)
		}
		return "", nil, Errorf(InvalidParams, "%s must be a string", f.Name)
	}
	s, ok := boundedString(value, f.Min, f.Max)
	if !ok {
		return "", Errorf(f.Code, "%s must be %d to %d bytes long", f.Name, f.Min, f.Max), nil
	}
	if f.Enum != nil && !slices.Contains(f.Enum, s) {
		return "", nil, Errorf(InvalidParams, "%s cannot be %s; use one of: %s", f.Name, Quote(s), strings.Join(f.Enum, ", "))
	}
	return s, nil, nil
}

// boundedString decodes a JSON string of low to high bytes; a high of 0 is no
// bound. One that is surely too long is not decoded.
func boundedString(value []byte, low, high int) (string, bool) {
	const longestEscape = len(`\u0000`)
	if value[0] != '"' || high > 0 && len(value) > longestEscape*high+len(`""`) {
		return "", false
	}
	s := unquote(value)
	return s, len(s) >= low && (high == 0 || len(s) <= high)
}

// integer decodes a JSON number that is whole, as 5 and 5.0 are, and in range.
func integer(value []byte, low, high int) (int, bool) {
	const longest = 32
	if len(value) > longest {
		return 0, false
	}
	x, err := strconv.ParseFloat(string(value), 64)
	return int(x), err == nil && x == math.Trunc(x) && x >= float64(low) && x <= float64(high)
}
