package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rts/bench/internal/lab"
	"rts/protocol"
)

// A request is one call, as the socket, the bridge and the command line take it.
type request struct {
	method *protocol.Spec
	params any
	args   []string
}

// The rows that have a target.
const (
	grepRow       = "grep, rare identifier"
	nameRow       = "find by name"
	fuzzyRow      = "find, fuzzy"
	referencesRow = "references, about 1,000"
	filesRow      = "files, fuzzy"
)

var methodRows = []string{grepRow, nameRow, "find by pattern", fuzzyRow, referencesRow, "read", "outline of a file", "outline of a directory", filesRow}

// drawRequests returns the requests of each row, about symbols drawn from the corpus.
func (b *bench) drawRequests() (map[string][]request, error) {
	requests := map[string][]request{}
	add := func(row string, method *protocol.Spec, params any, args ...string) {
		requests[row] = append(requests[row], request{method, params, append([]string{method.Command}, args...)})
	}
	for _, p := range b.queriesOf(rareClass) {
		add(grepRow, protocol.Grep.Spec, p, flags(p)...)
	}
	s, called := b.sampler(100), regexp.MustCompile(`\b([A-Za-z_]\w{5,40})\(`)
	for try := 0; try < 1500 && (len(requests[nameRow]) < 3*b.each || len(requests[referencesRow]) < b.each); try++ {
		name := s.groups(called)[1]
		found, err := call(b, protocol.FindSymbol, protocol.FindSymbolParams{Name: name})
		uses, countErr := call(b, protocol.Grep, protocol.GrepParams{Text: name, Word: true, Output: protocol.OutputCount})
		if err := errors.Join(err, countErr); err != nil {
			return nil, err
		}
		if len(found.Matches) == 0 {
			continue
		}
		if n := uses.TotalMatches; n >= 800 && n <= 1500 && len(requests[referencesRow]) < b.each {
			add(referencesRow, protocol.FindReferences.Spec, protocol.FindReferencesParams{Name: name, Page: protocol.Page{Limit: 2000}}, name, "--limit=2000")
		}
		if len(requests[nameRow]) == 3*b.each {
			continue
		}
		file := found.Matches[0].File
		pattern, fuzzy, fuzzyFile := name[:len(name)-2]+"*", abbreviate(name), abbreviate(path.Base(file))
		add(nameRow, protocol.FindSymbol.Spec, protocol.FindSymbolParams{Name: name}, name)
		add("find by pattern", protocol.FindSymbol.Spec, protocol.FindSymbolParams{Pattern: pattern}, pattern)
		add(fuzzyRow, protocol.FindSymbol.Spec, protocol.FindSymbolParams{Query: fuzzy}, "--fuzzy", fuzzy)
		add("read", protocol.Read.Spec, protocol.ReadParams{Name: name}, name)
		add("outline of a file", protocol.Outline.Spec, protocol.OutlineParams{Path: file}, file)
		add("outline of a directory", protocol.Outline.Spec, protocol.OutlineParams{Path: path.Dir(file)}, path.Dir(file))
		add(filesRow, protocol.FindFiles.Spec, protocol.FindFilesParams{Query: fuzzyFile}, fuzzyFile)
	}
	return requests, nil
}

// abbreviate spells a name as a hurried person would: in lower case, without
// underscores and without every fourth letter.
func abbreviate(name string) string {
	var short []byte
	for four := range slices.Chunk([]byte(strings.ToLower(strings.ReplaceAll(name, "_", ""))), 4) {
		short = append(short, four[:min(len(four), 3)]...)
	}
	return string(short)
}

func (b *bench) timeMethods() error {
	if _, err := b.daemon.Await(lab.Ready); err != nil {
		return err
	}
	if err := b.drawQueries(); err != nil {
		return err
	}
	requests, err := b.drawRequests()
	if err != nil {
		return err
	}
	var mcp *bridge
	handshake, err := timed(1, func() (err error) { mcp, err = b.startBridge(); return err })
	if err != nil {
		return err
	}
	defer mcp.stop()
	var added []float64
	socket := map[string]float64{}
	header("Method, median", "Socket", "Bridge", "CLI process")
	for _, name := range methodRows {
		var times [3][]float64
		for _, r := range requests[name] {
			for way, send := range []func() error{
				func() error { _, err := b.raw(r.method.Name, r.params); return err },
				func() error { return mcp.callTool(r) },
				func() error {
					_, err := b.search(append([]string{filepath.Join(b.daemon.Bin, "rts")}, r.args...)...)
					return err
				},
			} {
				took, err := timed(repeats, send)
				if err != nil {
					return fmt.Errorf("%q: %w", r.args, err)
				}
				times[way] = append(times[way], took)
			}
			added = append(added, times[1][len(times[1])-1]-times[0][len(times[0])-1])
		}
		if times[0] != nil {
			socket[name] = median(times[0])
			row(name, duration(socket[name]), duration(median(times[1])), duration(median(times[2])))
		}
	}
	b.atMost("linux", "The bridge adds, median", 1e3*median(added), 1, " ms")
	b.atMost("linux", "The bridge's start and handshake", 1e3*handshake, 50, " ms")
	b.atMost("linux", "Find a symbol by name", 1e3*socket[nameRow], 1, " ms")
	b.atMost("linux", "Fuzzy symbol search", 1e3*socket[fuzzyRow], 20, " ms")
	b.atMost("linux", "Fuzzy file search", 1e3*socket[filesRow], 20, " ms")
	b.atMost("linux", "References to a name with about 1,000 uses", 1e3*socket[referencesRow], 30, " ms")
	return nil
}

// A bridge is rts-mcp, spoken to without an SDK so that only its own time counts.
type bridge struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func (b *bench) startBridge() (*bridge, error) {
	cmd := exec.Command(filepath.Join(b.daemon.Bin, "rts-mcp"), "--workspace", b.daemon.Root)
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return nil, err
	}
	m := &bridge{cmd, in, bufio.NewReaderSize(out, 1<<20)}
	err := m.ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"0"}}`)
	if err == nil {
		_, err = fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	}
	return m, err
}

func (m *bridge) ask(method, params string) error {
	if _, err := fmt.Fprintf(m.in, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params); err != nil {
		return err
	}
	reply, err := m.out.ReadSlice('\n')
	if err == nil && (!bytes.Contains(reply, []byte(`"result":`)) || bytes.Contains(reply, []byte(`"isError":true`))) {
		err = fmt.Errorf("the bridge answers %s", reply)
	}
	return err
}

func (m *bridge) callTool(r request) error {
	arguments, err := json.Marshal(r.params)
	return errors.Join(err, m.ask("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, r.method.Tool, arguments)))
}

func (m *bridge) stop() {
	m.in.Close()
	_ = m.cmd.Wait() // its answers have been checked
}
