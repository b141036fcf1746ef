package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"rts/bench/internal/lab"
	"rts/protocol"
)

const zoektVersion = "v0.0.0-20260114143800-c747a3bccc2a"

// zoekt is a web server on loopback, over an index of the corpus.
type zoekt struct {
	server *exec.Cmd
	url    string
}

func (b *bench) startZoekt() (*zoekt, error) {
	const commands = "github.com/sourcegraph/zoekt/cmd/"
	bin, err := b.GoInstall("zoekt", zoektVersion, commands+"zoekt-index", commands+"zoekt-webserver")
	if err != nil {
		return nil, err
	}
	index, err := b.Once("zoekt-"+b.corpus, func(dir string) error {
		// The limits are raised so that it leaves out no file that rts searches.
		took, err := timed(1, func() error {
			_, err := lab.Output("", filepath.Join(bin, "zoekt-index"), "-index", dir, "-disable_ctags",
				"-file_limit", "67108864", "-max_trigram_count", "10000000", b.daemon.Root)
			return err
		})
		return errors.Join(err, os.WriteFile(filepath.Join(dir, "took"), []byte(duration(took)), 0o644))
	})
	if err != nil {
		return nil, err
	}
	took, _ := os.ReadFile(filepath.Join(index, "took"))
	shards, _ := filepath.Glob(filepath.Join(index, "*.zoekt"))
	var size int64
	for _, shard := range shards {
		data, err := os.ReadFile(shard) // which brings it into the page cache
		if err != nil {
			return nil, err
		}
		size += int64(len(data))
	}
	fmt.Printf("\nzoekt's index took %s and is %.0f MB.\n", took, megabytes(size))

	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := free.Addr().String()
	free.Close()
	z := &zoekt{exec.Command(filepath.Join(bin, "zoekt-webserver"), "-index", index, "-rpc", "-listen", address), "http://" + address + "/api/search"}
	if err := z.server.Start(); err != nil {
		return nil, err
	}
	for range 600 {
		time.Sleep(100 * time.Millisecond)
		var reply struct {
			Result struct{ ShardsScanned, ShardsSkippedFilter, Crashes int }
		}
		body, err := z.search(literal(absentText))
		if r := &reply.Result; err == nil && json.Unmarshal(body, &reply) == nil && r.Crashes == 0 && r.ShardsScanned+r.ShardsSkippedFilter == len(shards) {
			return z, nil
		}
	}
	z.stop()
	return nil, errors.New("zoekt did not load its index within a minute")
}

func (z *zoekt) stop() {
	_ = z.server.Process.Kill() // it may have ended
	_ = z.server.Wait()
}

// search returns the reply with all of a query's matches, not yet decoded.
func (z *zoekt) search(p protocol.GrepParams) ([]byte, error) {
	type options struct{ ShardMaxMatchCount, TotalMaxMatchCount, MaxDocDisplayCount int }
	const unlimited = 1 << 30
	pattern, sensitive := p.Text, "yes"
	if !p.Regex {
		pattern = regexp.QuoteMeta(pattern)
	}
	if p.CaseInsensitive {
		sensitive = "no"
	}
	request, _ := json.Marshal(struct {
		Q    string
		Opts options
	}{"case:" + sensitive + " content:" + strconv.Quote(pattern), options{unlimited, unlimited, unlimited}})
	response, err := http.Post(z.url, "application/json", bytes.NewReader(request))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("zoekt: %s: %s", response.Status, body)
	}
	return body, err
}

// zoektFiles counts the files in a reply.
func zoektFiles(body []byte) int { return bytes.Count(body, []byte(`"FileName":"`)) }
