package protocol

import (
	"bytes"
	"fmt"
	"reflect"
	"strconv"

	"github.com/segmentio/encoding/json"
)

// Every reply starts with replyStart and the id, and goes on with one of the
// other two.
const (
	replyStart  = `{"jsonrpc":"2.0","id":`
	resultStart = `,"result":`
	errorStart  = `,"error":`
)

// An appender is a result that encodes itself, since the params choose what is sent.
type appender[P any] interface {
	appendJSON(dst []byte, params *P) ([]byte, error)
}

// AppendResult appends the JSON of a result, given the params that it answers.
// Nil lists and maps among its members become empty ones, and each byte of a
// string that is not UTF-8 becomes U+FFFD.
func (m Method[P, R]) AppendResult(dst []byte, params *P, result R) ([]byte, error) {
	fields, value := m.Result(), reflect.ValueOf(&result).Elem()
	for i := range fields {
		f := &fields[i]
		if f.Optional {
			continue
		}
		switch v := value.FieldByIndex(f.index); {
		case v.Kind() == reflect.Slice && v.IsNil():
			v.Set(reflect.MakeSlice(f.Type, 0, 0))
		case v.Kind() == reflect.Map && v.IsNil():
			v.Set(reflect.MakeMap(f.Type))
		}
	}
	if a, ok := any(&result).(appender[P]); ok {
		return a.appendJSON(dst, params)
	}
	return appendJSON(dst, &result)
}

// AppendReply appends the line that answers request id with a result. It fails
// rather than make a line over MaxMessage.
func (m Method[P, R]) AppendReply(dst, id []byte, params *P, result R) ([]byte, error) {
	line := append(append(append(dst, replyStart...), id...), resultStart...)
	line, err := m.AppendResult(line, params, result)
	if err != nil {
		return dst, err
	}
	if len(line)-len(dst)+len("}") > MaxMessage {
		return dst, Errorf(MessageTooLarge, "the reply would be over 16 MiB; ask for less, with limit, token_budget or a narrower scope")
	}
	return append(line, "}\n"...), nil
}

// AppendError appends the line that answers request id with an error.
func AppendError(dst, id []byte, e *Error) []byte {
	const longestMessage = 16 << 10
	message := e.Message
	if len(message) > longestMessage {
		message = message[:longestMessage] + "…"
	}
	dst = append(append(append(dst, replyStart...), id...), errorStart+`{"code":`...)
	dst = strconv.AppendInt(dst, int64(e.Code.Number()), 10)
	dst = json.AppendEscape(append(dst, `,"message":`...), message, 0)
	dst = json.AppendEscape(append(dst, `,"data":{"code":`...), string(e.Code), 0)
	return append(dst, "}}}\n"...)
}

// A Reply is a parsed reply: a result or an error.
type Reply struct {
	ID     []byte // raw JSON
	Result []byte // raw JSON
	Err    *Error
}

// ParseReply parses a line from the daemon. ID and Result point into it.
func ParseReply(line []byte) (Reply, error) {
	// A result under a numeric id is cut out of the line without a pass over it.
	if rest, ok := bytes.CutPrefix(line, []byte(replyStart)); ok {
		after := bytes.TrimLeft(rest, "0123456789")
		if result, ok := bytes.CutPrefix(after, []byte(resultStart)); ok && bytes.HasSuffix(result, []byte("}")) {
			return Reply{ID: rest[:len(rest)-len(after)], Result: result[:len(result)-1]}, nil
		}
	}
	var wire struct {
		ID     json.RawMessage `json:"id"`
		Result json.RawMessage `json:"result"`
		Error  *struct {
			Message string `json:"message"`
			Data    struct {
				Code Code `json:"code"`
			} `json:"data"`
		} `json:"error"`
	}
	if _, err := json.Parse(line, &wire, json.DontCopyRawMessage); err != nil {
		return Reply{}, fmt.Errorf("malformed reply: %w", err)
	}
	reply := Reply{ID: wire.ID, Result: wire.Result}
	if wire.Error != nil {
		reply.Err = &Error{Code: wire.Error.Data.Code, Message: wire.Error.Message}
	}
	return reply, nil
}

// DecodeResult decodes a result from the daemon. Its strings point into raw,
// which must not change afterwards.
func (m Method[P, R]) DecodeResult(raw []byte) (result R, err error) {
	if large, ok := any(&result).(interface{ reserve(raw []byte) }); ok {
		large.reserve(raw)
	}
	if _, err := json.Parse(raw, &result, json.ZeroCopy); err != nil {
		return result, fmt.Errorf("malformed result of %s: %w", m.Name, err)
	}
	return result, nil
}

// StringSize returns an upper bound on the bytes that s takes in a reply, for
// a method to count against MaxPageBytes. It is exact for printable ASCII.
func StringSize(s string) int {
	size := len(s) + len(`""`)
	for ; len(s) >= 4; s = s[4:] {
		size += int(escapeCost[s[0]] + escapeCost[s[1]] + escapeCost[s[2]] + escapeCost[s[3]])
	}
	for i := range len(s) {
		size += int(escapeCost[s[i]])
	}
	return size
}

// escapeCost is the most that each byte can grow by in a JSON string.
var escapeCost = func() (cost [256]uint8) {
	for c := range cost {
		switch {
		case c == '"' || c == '\\' || c == '\t' || c == '\n':
			cost[c] = 1
		case c < ' ' || c >= 0x80:
			cost[c] = uint8(len(`\ufffd`) - 1)
		}
	}
	return cost
}()
