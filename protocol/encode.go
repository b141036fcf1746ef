package protocol

import (
	"errors"
	"runtime"
	"slices"
	"sync"

	"github.com/segmentio/encoding/json"
)

func appendJSON(dst []byte, value any) ([]byte, error) {
	return json.Append(dst, value, json.SortMapKeys)
}

// endObject appends the members of a struct to an unfinished object that has
// some already, and closes it.
func endObject(dst []byte, members any) ([]byte, error) {
	start := len(dst)
	dst, err := appendJSON(dst, members)
	if err != nil || string(dst[start:]) == "{}" {
		return append(dst[:start], '}'), err
	}
	dst[start] = ','
	return dst, nil
}

// leastShare is how many items of a list are worth a goroutine.
const leastShare = 500

var shareBuffers = sync.Pool{New: func() any { return new([]byte) }}

// appendList appends a list that is not nil. A long one is encoded on all cores,
// where nothing recovers from a fault, so its items must not point into a mapped file.
func appendList[T any](dst []byte, list []T) ([]byte, error) {
	n := min(runtime.GOMAXPROCS(0), len(list)/leastShare)
	if n < 2 {
		return appendJSON(dst, &list)
	}
	shares := slices.Collect(slices.Chunk(list, (len(list)+n-1)/n))
	buffers, errs := make([]*[]byte, len(shares)), make([]error, len(shares))
	var others sync.WaitGroup
	for i := 1; i < len(shares); i++ {
		buffers[i] = shareBuffers.Get().(*[]byte)
		defer shareBuffers.Put(buffers[i])
		others.Go(func() { *buffers[i], errs[i] = appendJSON((*buffers[i])[:0], &shares[i]) })
	}
	dst, errs[0] = appendJSON(dst, &shares[0])
	others.Wait()
	if err := errors.Join(errs...); err != nil {
		return dst, err
	}
	for _, share := range buffers[1:] {
		dst[len(dst)-1] = ','
		dst = append(dst, (*share)[1:]...)
	}
	return dst, nil
}
