package symbol

import (
	"math/bits"
	"path"
	"strings"

	"rts/internal/facts"
	"rts/internal/symtab"
	"rts/methods"
	"rts/workspace"
)

// Results are ranked by cost, the least first. A definition's cost depends only on the query and on its own file,
// so an edit elsewhere cannot move it past a cursor.
const (
	costPerByte     = 8 // of a name that a pattern or a fuzzy query leaves unexplained
	costGenerated   = 52
	costDeclaration = 56
	costVendored    = 72
	costTest        = 88
	costLocal       = 24 // it is defined inside a function
	maxDepthCost    = 7  // each directory above the file costs one
)

func kindCost(kind facts.Kind) int {
	switch kind {
	case facts.Method:
		return 6
	case facts.Macro, facts.Module:
		return 12
	case facts.Constant, facts.Variable, facts.EnumMember:
		return 16
	case facts.Field:
		return 32
	case facts.Heading:
		return 128
	}
	return 0
}

// symbolCost is what a symbol costs apart from its name and its file.
func symbolCost(s symtab.Symbol) int {
	cost := kindCost(s.Kind())
	if s.Declaration() {
		cost += costDeclaration
	}
	if parent, ok := s.Parent(); ok && parent.Kind().Callable() {
		cost += costLocal
	}
	return cost
}

// fileCost is what every symbol of a file costs.
func fileCost(f workspace.Parsed) int {
	cost := pathCost(f.Path)
	if f.Facts.Is(symtab.Generated) {
		cost += costGenerated
	}
	return cost
}

func pathCost(file string) int {
	test, vendored := classify(file)
	cost := min(strings.Count(file, "/"), maxDepthCost)
	if test {
		cost += costTest
	}
	if vendored {
		cost += costVendored
	}
	return cost
}

// classify tells from a path's conventional names whether it is test code, and whether it is a copy of another project's.
func classify(file string) (test, vendored bool) {
	dir, name := path.Split(file)
	for part := range strings.SplitSeq(dir, "/") {
		switch part {
		case "test", "tests", "Tests", "__tests__", "spec", "testdata", "testsuite", "selftests", "__mocks__", "fixtures", "e2e":
			test = true
		case "vendor", "_vendor", "vendored", "node_modules", "third_party", "third-party", "thirdparty", "site-packages", "Pods":
			vendored = true
		}
	}
	stem := name[:len(name)-len(path.Ext(name))]
	for _, suffix := range [...]string{"_test", "-test", ".test", "_tests", "_unittest", "_spec", ".spec", "Test", "Tests", "Spec"} {
		test = test || strings.HasSuffix(stem, suffix)
	}
	return test || strings.HasPrefix(stem, "test_") || stem == "tests" || stem == "conftest", vendored
}

// A popularity turns use counts into discounts on cost. It remembers the counts, and serves one goroutine.
type popularity struct {
	uses   workspace.UseCounts
	counts map[symtab.Use]int
}

func newPopularity(uses workspace.UseCounts) popularity {
	return popularity{uses, make(map[symtab.Use]int)}
}

// doublings returns about the base-2 logarithm of a count of files.
func doublings(files int) int {
	const most = 12
	return min(bits.Len(uint(files)), most)
}

func (p popularity) doublings(qualifier, name string) int {
	use := symtab.UseOf(qualifier, name)
	count, ok := p.counts[use]
	if !ok {
		count = p.uses.Files(use)
		p.counts[use] = count
	}
	return doublings(count)
}

// ofName tells names apart by their use.
func (p popularity) ofName(name string) int { return 3 * p.doublings("", name) }

// ofDefinition tells definitions of one name apart: by the uses that name their module, or by the use of their owner.
// It is less than what test, vendored or generated code costs, or a prototype.
func (p popularity) ofDefinition(f workspace.Parsed, s symtab.Symbol, name string) int {
	if owners := methods.Owners(s); len(owners) > 0 {
		owner := owners[len(owners)-1]
		return max(3*p.doublings(owner, name), p.doublings(moduleName(f), owner), p.doublings("", owner)/2)
	}
	return 3 * p.doublings(moduleName(f), name)
}

// moduleName returns the word by which other files qualify f's definitions.
func moduleName(f workspace.Parsed) string {
	if pkg, _ := f.Facts.Header(); pkg != "" {
		return pkg[strings.LastIndexByte(pkg, '.')+1:]
	}
	if parts := methods.ModulePath(f.Path); len(parts) > 0 {
		return parts[len(parts)-1]
	}
	return "crate"
}
