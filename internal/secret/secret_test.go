package secret

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rts/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 2000) }

func mask(text string) (string, bool) {
	b := []byte(text)
	masked := Mask(b)
	return string(b), masked
}

func TestEveryTokenShapeIsMasked(t *testing.T) {
	for _, shape := range shapes {
		body := strings.Repeat("Q7Z2", 20)[:shape.length]
		hidden := label + strings.Repeat("#", len(body)-len(label))
		if shape.assigned {
			shape.prefix += `": "`
		}
		for _, around := range []string{"…", `key = "…";`, "é…\nnext", `"a\n…\n"`, "?t%3D…&"} {
			text := strings.Replace(around, "…", shape.prefix+body, 1)
			if got, masked := mask(text); !masked || got != strings.Replace(text, body, hidden, 1) {
				t.Errorf("Mask(%q) = %q, %v", text, got, masked)
			}
		}
		if got, masked := mask(shape.prefix + body[:10] + " "); masked {
			t.Errorf("a short token was masked: %q", got)
		}
	}
}

func TestLookalikesAreKept(t *testing.T) {
	for _, text := range []string{
		"task-0123456789abcdef0123456789abcdef",
		"aws_secret_access_key = credentials.secretAccessKeyFromTheEnvironmentOrProfile",
		"npm_config_registry_for_the_private_packages_of_a_team",
		"ASIA_PACIFIC_REGION_NAMES AKIA0123456789ABCDEFG xAKIA0123456789ABCDEF",
		"-----BEGIN CERTIFICATE-----\n" + strings.Repeat("MIIB", 16) + "\n-----END CERTIFICATE-----\n",
		"const begin = \"-----BEGIN RSA PRIVATE KEY-----\"\nfunc parseTraditionalPrivateKeyFromConfiguration() {}\nconst end = \"-----END RSA PRIVATE KEY-----\"\n",
		"-----BEGIN PRIVATE KEY-----\nMIIE...\n-----END PRIVATE KEY-----\n",
	} {
		if got, masked := mask(text); masked || got != text {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	}
}

func newKeys(t *testing.T) (blocks []*pem.Block) {
	rsaKey, _ := rsa.GenerateKey(rand.Reader, 1024)
	ecKey, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	_, edKey, _ := ed25519.GenerateKey(rand.Reader)
	for _, key := range []any{rsaKey, ecKey, edKey} {
		der, err := x509.MarshalPKCS8PrivateKey(key)
		if err != nil {
			t.Fatal(err)
		}
		blocks = append(blocks, &pem.Block{Type: "PRIVATE KEY", Bytes: der})
	}
	return append(blocks,
		&pem.Block{Type: "PGP PRIVATE KEY BLOCK", Bytes: blocks[0].Bytes},
		&pem.Block{Type: "RSA PRIVATE KEY", Bytes: blocks[1].Bytes, Headers: map[string]string{"Proc-Type": "4,ENCRYPTED"}})
}

func TestPrivateKeysAreMaskedHoweverEmbedded(t *testing.T) {
	const kept = "before after BEGIN PRIVATE BLOCK" + label // which a random key may repeat
	for _, block := range newKeys(t) {
		key := string(pem.EncodeToMemory(block))
		lines := strings.Fields(string(pem.EncodeToMemory(&pem.Block{Type: "K", Bytes: block.Bytes})))
		lines = lines[2 : len(lines)-2]
		for name, embedding := range map[string]*strings.Replacer{
			"plain":        strings.NewReplacer(),
			"JSON":         strings.NewReplacer("\n", `\n`, "/", `\/`),
			"YAML":         strings.NewReplacer("\n", "\n      "),
			"one line":     strings.NewReplacer("\n", " "),
			"comment":      strings.NewReplacer("\n", "\n# "),
			"concatenated": strings.NewReplacer("\n", "\\r\\n\" +\n\t\""),
		} {
			text := "before()\n" + embedding.Replace(key) + "\nafter()\n"
			got, masked := mask(text)
			if !masked || !strings.HasPrefix(got, "before()\n-----BEGIN "+block.Type) || !strings.HasSuffix(got, "\nafter()\n") ||
				!strings.Contains(got, "-----END "+block.Type) || strings.Count(got, `" +`) != strings.Count(text, `" +`) {
				t.Errorf("%s %s:\n%s", name, block.Type, got)
			}
			for _, line := range lines {
				for i := 0; i+4 <= len(line); i++ {
					if piece := line[i : i+4]; strings.Contains(got, piece) && !strings.Contains(kept, piece) {
						t.Fatalf("%s %s: %q is left in\n%s", name, block.Type, piece, got)
					}
				}
			}
		}
		unfinished, _, _ := strings.Cut(key, "-----END")
		if got, _ := mask(unfinished); strings.Contains(got, lines[len(lines)-1]) {
			t.Errorf("a key without its footer is left in\n%s", got)
		}
	}
}

func TestAKeyInBase64IsMaskedHoweverWrapped(t *testing.T) {
	for _, kind := range []string{"", "RSA ", "EC ", "OPENSSH "} {
		key := pem.EncodeToMemory(&pem.Block{Type: kind + "PRIVATE KEY", Bytes: bytes.Repeat([]byte("key"), 90)})
		encoded := []byte(base64.StdEncoding.EncodeToString(key))
		for _, width := range []int{60, 64, 76, len(encoded)} {
			const after = "\nnext: c2VhcmNoYWJsZQ==\n"
			text := "key: |\n  " + string(bytes.Join(slices.Collect(slices.Chunk(encoded, width)), []byte("\n  "))) + after
			got, _ := mask(text)
			left := strings.NewReplacer(label, "", "#", "", " ", "", "\n", "").Replace(strings.TrimSuffix(got, after))
			if len(left) > len("key:|")+40 { // what stays is the start of the header
				t.Errorf("%sPRIVATE KEY in lines of %d:\n%s", kind, width, got)
			}
		}
	}
}

func TestMaskKeepsLinesAndOtherScripts(t *testing.T) {
	pieces := []string{"-----BEGIN EC PRIVATE KEY-----", "-----END ", "\n", `\n`, `\`, "/", "é", " ", strings.Repeat("A7b", 12), "Q7Z2"}
	for _, shape := range shapes {
		pieces = append(pieces, shape.prefix)
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "pieces"), "")
		got, masked := mask(text)
		if masked != (got != text) {
			t.Fatalf("Mask(%q) = %q, %v", text, got, masked)
		}
		for i := range len(text) {
			if got[i] != text[i] && (text[i] <= ' ' || text[i] > '~') {
				t.Fatalf("byte %d of %q changed: %q", i, text, got)
			}
		}
	})
}

func TestScrub(t *testing.T) {
	for text, want := range map[string]string{
		"nothing here, me@example.com":                "nothing here, me@example.com",
		"https://example.com/@scope/a?b=c":            "https://example.com/@scope/a?b=c",
		"clone https://me:p@ss@example.com/a now":     "clone https://[MASKED]@example.com/a now",
		"https://example.com/?a=1&access_token=x&b=2": "https://example.com/?a=1&access_token=[MASKED]&b=2",
		"id AKIA" + "0123456789ABCDEF":                "id AKIA[MASKED]########",
	} {
		if got := Scrub(text); got != want {
			t.Errorf("Scrub(%q) = %q, want %q", text, got, want)
		}
	}
}

func BenchmarkMask(b *testing.B) {
	code, err := os.ReadFile("key.go")
	if err != nil {
		b.Fatal(err)
	}
	for name, unit := range map[string][]byte{"code": code, "anchors": []byte("sk-"), "headers": []byte("-BEGIN PRIVATE KEY-- ")} {
		b.Run(name, func(b *testing.B) {
			text := bytes.Repeat(unit, 1<<20/len(unit))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Mask(text)
			}
		})
	}
}
