package daemon_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rts/internal/rtstest"
)

func auditLog(d *rtstest.Daemon) string {
	for _, caches := range []string{".cache", "Library/Caches"} {
		if paths, _ := filepath.Glob(filepath.Join(d.Home, caches, "rts/*/audit.log")); len(paths) == 1 {
			text, _ := os.ReadFile(paths[0])
			return string(text)
		}
	}
	return ""
}

func TestAuditLogHasALineForEachRequestAndNoSecret(t *testing.T) {
	t.Parallel()
	token := "ghp_" + strings.Repeat("Zq7", 12)
	d := rtstest.Start(t, nil)
	conn := d.Dial()
	conn.Ask("Index.Grep", `{"text":"needle","limit":5,"word":true,"globs":["*.go","*.c"]}`)
	conn.Ask("Index.Grep", `{"text":"\t`+token+` https://me:hunter2@example.com/"}`)
	conn.Ask("Index.Grep", `{"text":"`+strings.Repeat("x", 230)+" "+token+`"}`) // the cut falls inside the token
	conn.Ask("Buffer.Set", `{"file":"a.txt","text":"unsaved words"}`)
	conn.Ask("Index.Grep", `{"`+token+`":1}`)
	conn.Ask(token, "")
	conn.Send("not JSON")
	conn.Receive()
	d.Stop()

	log := auditLog(d)
	var got []string
	for line := range strings.Lines(log) {
		var entry struct {
			Time            time.Time
			PID             int
			Method, Outcome string
			Micros          *int `json:"duration_us"`
		}
		if err := json.Unmarshal([]byte(line), &entry); err != nil || entry.PID != os.Getpid() || entry.Time.IsZero() || entry.Micros == nil {
			t.Errorf("bad line (%v): %s", err, line)
		}
		got = append(got, entry.Method+":"+entry.Outcome)
	}
	if want := "[Index.Grep:ok Index.Grep:ok Index.Grep:ok Buffer.Set:ok Index.Grep:INVALID_PARAMS :METHOD_NOT_FOUND :PARSE_ERROR]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
	if !strings.Contains(log, `"args":{"text":"needle","word":true,"globs":"*.go *.c","limit":5}`) {
		t.Errorf("the arguments are missing:\n%s", log)
	}
	for _, secret := range []string{"Zq7", "hunter2", "unsaved words"} {
		if strings.Contains(log+d.Log(), secret) {
			t.Errorf("%q is logged:\n%s%s", secret, log, d.Log())
		}
	}
}
