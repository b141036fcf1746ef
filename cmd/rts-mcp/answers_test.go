package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rts/internal/rtstest"
	"rts/protocol"
)

const cartSource = `package shop

func Checkout(prices []int) int {
	return Total(prices)
}

// Total adds up prices.
func Total(prices []int) (sum int) {
	for _, price := range prices {
		sum += price
	}
	return sum
}
`

func TestOneAnswerEndsTheSearch(t *testing.T) {
	h, d := readyHost(t, rtstest.Files{"shop/cart.go": cartSource})
	if text := h.expect("grep", `{"text":"Total"}`, "Checkout:\n  4: return Total(prices)"); !strings.HasPrefix(text, "Defined at shop/cart.go:8-13") {
		t.Errorf("the definition does not lead:\n%s", text)
	}
	h.expect("find_symbol", `{"name":"Total"}`, "Total adds up prices.", "10\t\t\tsum += price")
	h.expect("find_symbol", `{"name":"Totl"}`, "Nothing found in "+d.Root, "Total")
	h.expect("grep", `{"text":"Total|Checkout"}`, "Nothing found in "+d.Root, "regex")
	h.expect("grep", `{"text":"Total\\|Checkout","regex":true}`, "Nothing found", "written a|b")
	h.expect("read", `{"name":"Absent"}`, "error: SYMBOL_NOT_FOUND", d.Root)
}

func TestRepliesHoldTheNextAnswer(t *testing.T) {
	h, _ := readyHost(t, rtstest.Files{
		"shop/cart.go": cartSource,
		"shop/pay.go":  "package shop\n\nvar errEmpty = errors.New(\"empty cart\")\n\nfunc Pay() error { return errEmpty }\n",
		"shop/long.go": "package shop\n\nfunc long() {\n\tprintln(\"far down\")\n" + strings.Repeat("\tprintln()\n", 200) + "}\n",
	})
	h.expect("grep", `{"text":"sum +="}`, "Source of Total:\n8\tfunc Total(")
	h.expect("grep", `{"text":"empty cart"}`, "Uses of errEmpty:", "5 ref: func Pay()")
	h.expect("find_references", `{"name":"errEmpty"}`, `Defined at shop/pay.go:3, variable errEmpty: var errEmpty = errors.New("empty cart")`)
	for _, arguments := range []string{`{"text":"far down"}`, `{"text":"(prices"}`, `{"text":"sum +=","context":1}`} {
		if text := h.call("grep", arguments); strings.Contains(text, " of ") {
			t.Errorf("grep %s shows more than its hits:\n%s", arguments, text)
		}
	}
}

func TestTestsAndImportsAreListedByLine(t *testing.T) {
	h, _ := readyHost(t, rtstest.Files{
		"cart.py":      "def total(): pass\n",
		"pay.py":       "from cart import total\n\ndef pay(): total()\n",
		"ship.py":      "from cart import total as weight\n",
		"test_cart.py": "import cart\n\ndef test_total():\n    cart.total()\n    cart.total()\n",
	})
	h.expect("find_references", `{"name":"total"}`, "pay.py\n import: 1\n in pay:\n  3 call: def pay", "total as weight", " in test_total (test): 4, 5")
	h.expect("find_references", `{"name":"total","paths":["test_cart.py"]}`, "5 call: cart.total()")
}

func TestSeveralNamesInOneCall(t *testing.T) {
	h, d := readyHost(t, rtstest.Files{
		"shop/cart.go": cartSource,
		"bits.cc":      "Bits operator|(Bits a, Bits b) { return a; }\n",
		"long.py":      "def one():\n" + strings.Repeat("    first()\n", 900) + "def two():\n" + strings.Repeat("    second()\n", 900),
	})
	h.expect("read", `{"name":"Checkout|Totl|Total"}`, "return Total(prices)", "# Totl: nothing found", "sum += price")
	h.expect("find_symbol", `{"name":"Checkout | Total"}`, "3-5 function Checkout", "8-13 function Total")
	h.expect("find_references", `{"name":"Checkout|Total"}`, "# Checkout: nothing found", "4 call: return Total")
	h.expect("find_symbol", `{"name":"No|Neither"}`, "Nothing found in "+d.Root)
	h.expect("find_symbol", `{"name":"operator|"}`, "bits.cc")
	h.expect("find_symbol", `{"name":"a|b","cursor":"x"}`, "error: INVALID_PARAMS", "one name")
	h.expect("read", `{"name":"a|b|c|d|e|f|g|h|i"}`, "error: INVALID_PARAMS", "at most 8")
	if text := h.expect("read", `{"name":"one|two"}`, "first()", "second()"); len(text) > 9000 {
		t.Errorf("two names took %d bytes", len(text))
	}
}

var cursorNote = regexp.MustCompile(`cursor ("[^"]+")`)

// follow calls a tool, and again with each cursor. It returns what item finds
// in the replies, each of which must be about 8 KB at most.
func (h *host) follow(tool, members string, item *regexp.Regexp) (items []string) {
	h.t.Helper()
	for cursor := `""`; ; {
		text := h.call(tool, `{`+members+`,"cursor":`+cursor+`}`)
		items = append(items, item.FindAllString(text, -1)...)
		next := cursorNote.FindStringSubmatch(text)
		if len(text) > 9000 || next != nil && len(text) < 4000 {
			h.t.Fatalf("%s replied with %d bytes:\n%s", tool, len(text), text)
		}
		if next == nil {
			return items
		}
		cursor = next[1]
	}
}

func TestCutRepliesContinueExactly(t *testing.T) {
	files := rtstest.Files{"app.min.js": strings.Repeat("x", 1<<19) + " beacon(0) " + strings.Repeat("y", 1<<19) + "\n"}
	want := []string{"beacon(0)"}
	for file := range 50 {
		text := fmt.Sprintf("package p\n\nfunc f%d() {\n", file)
		for range 100 {
			call := fmt.Sprintf("beacon(%d)", len(want))
			want, text = append(want, call), text+"\t"+call+" // pads the line until a default page is too long\n"
		}
		files[fmt.Sprintf("dir%d/f%02d.go", file/25, file)] = text + "}\n"
	}
	h, _ := readyHost(t, files)
	h.expect("grep", `{"text":"beacon"}`, "app.min.js", "Not shown: ", "dir1/ 2500", "cursor")
	call := regexp.MustCompile(`beacon\(\d+\)`)
	if got := h.follow("grep", `"text":"beacon"`, call); !slices.Equal(got, want) {
		t.Errorf("grep gave %d hits, want each of %d once and in order", len(got), len(want))
	}
	got := h.follow("find_references", `"name":"beacon","paths":["dir1"]`, call)
	if slices.Sort(got); !slices.Equal(got, want[2501:]) {
		t.Errorf("find_references gave %d uses, want each of 2500 once", len(got))
	}
}

func TestLongReadsAndMatchesAreCut(t *testing.T) {
	var text strings.Builder
	for line := range 3000 {
		fmt.Fprintf(&text, "line %d\n", line+1)
	}
	h, _ := readyHost(t, rtstest.Files{"long.txt": text.String(), "wide.txt": strings.Repeat("w", 1<<20)})
	for _, call := range [][2]string{
		{"grep", `{"text":"line 1500","context":1000}`},
		{"read", `{"file":"wide.txt"}`},
	} {
		if reply := h.call(call[0], call[1]); len(reply) > 9500 || strings.HasPrefix(reply, "error") {
			t.Errorf("%s replied with %d bytes: %.200s", call, len(reply), reply)
		}
	}
	reply := h.call("read", `{"file":"long.txt"}`)
	shown := strings.Count(reply, "\tline ")
	if len(reply) > 9000 || !strings.Contains(reply, fmt.Sprint("start_line ", shown+1)) {
		t.Errorf("%d bytes and %d lines, ending in %q", len(reply), shown, reply[len(reply)-200:])
	}
}

// The difference between socket and bridge is what the bridge adds.
func BenchmarkCall(b *testing.B) {
	h, d := readyHost(b, rtstest.Files{"shop/cart.go": cartSource})
	for name, text := range map[string]string{"phrase": "sum +=", "identifier": "Total"} {
		b.Run(name+"/socket", func(b *testing.B) {
			for b.Loop() {
				rtstest.Call(d, protocol.Grep, protocol.GrepParams{Text: text})
			}
		})
		b.Run(name+"/bridge", func(b *testing.B) {
			for b.Loop() {
				h.call("grep", `{"text":"`+text+`"}`)
			}
		})
	}
}

func BenchmarkHandshake(b *testing.B) {
	w := rtstest.New(b, nil)
	for b.Loop() {
		startHost(b, w.Command("rts-mcp")).in.Close()
	}
}
