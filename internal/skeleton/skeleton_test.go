package skeleton

import (
	"bytes"
	"go/build"
	"go/scanner"
	gotoken "go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rts/internal/facts"
	"rts/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 3000) }

var standInName = regexp.MustCompile("xx")

// named returns the skeleton with each name in place of its stand-in.
func named(s *Skeleton, source string) string {
	text := string(s.Text)
	for _, at := range slices.Backward(standInName.FindAllStringIndex(text, -1)) {
		text = text[:at[0]] + string(s.Original(spanOf(at[0], at[1])).In([]byte(source))) + text[at[1]:]
	}
	return text
}

func checkReductions(t *testing.T, reduce func(*Skeleton, []byte), cases [][2]string) {
	t.Helper()
	var s Skeleton
	for _, c := range cases {
		reduce(&s, []byte(c[0]))
		if got := named(&s, c[0]); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestC(t *testing.T) {
	checkReductions(t, (*Skeleton).C, [][2]string{
		{"static int __init probe(struct device *d) { return 0; }", "T probe(){}"},
		{"API STACK_OF(X509) *chain(void);", "T chain();"},
		{"API_RESULT(int) count(list_t);", "T count();"},
		{"int WINAPI Main(HANDLE) { }", "T Main(){}"},
		{"static inline u32 REG_BASE(u32 i) { }", "T REG_BASE(){}"},
		{"int inflate OF((z_streamp z, int flush));", "T inflate();"},
		{"int (isalpha)(int c) { }", "T isalpha(){}"},
		{"void (CALLBACK *handlers[4])(int), *raw;", "T handlers,raw;"},
		{"typedef int compare_fn(void *, void *);", "typedef T compare_fn;"},
		{"typedef unsigned long __bitwise __sum;", "typedef T __sum;"},
		{"typedef struct { int a; } __packed __wire_t;", "typedef struct {T a;}__wire_t;"},
		{"struct a { int b; } PACKED;", "struct a{T b;};"},
		{"struct ALIGNED(8) a { __u8 __pad[3]; int class; };", "struct a{T __pad;T class;};"},
		{"struct a f(void) __acquires(lock) { }", "T f(){}"},
		{"static const char *names[] __initconst = { 0 };", "T names;"},
		{"int unused MAYBE_UNUSED, LIMIT;", "T unused,LIMIT;"},
		{"enum { A, LIST(X) B = (1, 2) };", "enum {A,B=1,};"},
		{"EXPORT_SYMBOL(f); MODULE_LICENSE(\"GPL\"); struct s;", ""},
		{"__OPS(a, long) __OPS(b, long) static int __swap(int *p) { }", "T __swap(){}"},
		{`void f() { log(ERR"%s(%d)"); } void g() { }`, "T f(){}T g(){}"},
		{"static struct a { int b; } *f(int c) { } int g() { }", "struct a{T b;};T f(){}T g(){}"},
		{"#ifdef __ASSEMBLY__\n.macro a b;\n#else\nint c;\n#endif", "T c;"},
		{"#ifndef __ASSEMBLER__\nint c;\n#else\n.macro a b;\n#endif\nint d;", "T c;T d;"},
		{"main(argc) int argc; { }", "T main(){}"},
	})
}

func TestCPP(t *testing.T) {
	checkReductions(t, (*Skeleton).CPP, [][2]string{
		{"template <class T, int N = (1 > 2)> enable_if_t<N < 3, T> f(T) { }", "T f(){}"},
		{"A::A() try : b{1}, c(2) { } catch (...) { }", "T A::A(){}"},
		{"struct A { A(T) NOEXCEPT_IF(x); A& operator=(A&&) = delete; };", "struct A{T A();T operator=();};"},
		{"struct A { void* operator new[](size_t); int (A::*member)(); };", "struct A{T operator new[]();T member;};"},
		{"class API(x) Door FINAL : B<C{}> { public slots: void f(); };", "class Door{T f();};"},
		{"inline namespace v1 VISIBILITY(default) { int a{1}, b = c<1, 2>(); }", "namespace v1{T a,b;}"},
		{"struct A { using B<T>::operator=; using C = B; }; using ::a::operator+=;", "struct A{typedef T C;};"},
		{"export module a.b; import std; export import :c; module load();", "T load();"},
		{"typedef a::NAME(list)<R, T, A> F; typedef CAT(a, b)<c::d, e>::type G;", "typedef T F;typedef T G;"},
		{"namespace fs = std::filesystem; template class A<int>;", ""},
		{"template <class T> requires requires (T t) { t.x; } void f(T) { }", "T f(){}"},
		{"auto twice = [](int x) { return 2 * x; }; Mutex lock(\"name\");", "T twice;T lock;"},
		{"::a::B ::c::f() { using L = int; }", "T ::c::f(){typedef T L;}"},
	})
}

func TestGoProseIsWhatTheGoScannerFinds(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", "go", "*", "*.go"))
	if len(paths) == 0 {
		t.Fatal("Go's source is missing")
	}
	var s Skeleton
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var comments, literals []facts.Span
		var reference scanner.Scanner
		file := gotoken.NewFileSet().AddFile(path, -1, len(source))
		reference.Init(file, source, nil, scanner.ScanComments)
		for pos, kind, text := reference.Scan(); kind != gotoken.EOF; pos, kind, text = reference.Scan() {
			switch span := spanOf(file.Offset(pos), file.Offset(pos)+len(text)); kind {
			case gotoken.COMMENT:
				comments = append(comments, span)
			case gotoken.STRING, gotoken.CHAR:
				literals = append(literals, span)
			}
		}
		if s.Go(source); !slices.Equal(s.Comments, comments) || !slices.Equal(s.Strings, literals) {
			t.Errorf("%s: comments or strings differ", path)
		}
	}
}

var reducers = []func(*Skeleton, []byte){(*Skeleton).Go, (*Skeleton).C, (*Skeleton).CPP, (*Skeleton).Lua, (*Skeleton).Protobuf}

func TestAnyTokensMapIntoTheSource(t *testing.T) {
	pieces := append(strings.Fields(`( ) { } [ ] < > ; , : :: = * ~ -> " ' \ /* */ // -- [[ ]] R"( a B __c 1 int struct enum class
		typedef static extern namespace using template operator requires public func type var const goto extend optional group option`),
		"\n", "\n\n", "`", "\n#if 0\n", "\n#if A\n", "\n#else\n", "\n#endif\n", "#define", "#include", "#")
	rapid.Check(t, func(t *rapid.T) {
		separator := rapid.SampledFrom([]string{" ", " ", ""}).Draw(t, "separator")
		source := []byte(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 30).Draw(t, "pieces"), separator))
		for _, reduce := range reducers {
			var s Skeleton
			reduce(&s, source)
			if len(s.origin) != len(s.Text) || len(s.origin) > 0 && int(slices.Max(s.origin)) >= len(source) {
				t.Fatalf("%q maps to %v", s.Text, s.origin)
			}
		}
	})
}

func TestDeepNestingLeavesASmallSkeleton(t *testing.T) {
	const depth = 100_000
	for _, open := range []string{"struct a {", "namespace a {", "void f() { struct a {", `extern "C" {`} {
		source := append(bytes.Repeat([]byte(open), depth), bytes.Repeat([]byte("}"), depth*strings.Count(open, "{"))...)
		var s Skeleton
		if s.CPP(source); len(s.Text) > 100*maxDepth {
			t.Errorf("%q nested leaves %d bytes", open, len(s.Text))
		}
	}
}
