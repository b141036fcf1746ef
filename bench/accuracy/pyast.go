package main

import (
	_ "embed"
	"encoding/json"

	"rts/bench/internal/lab"
)

var pythonOracle = exact("Python's `ast`", pythonTags)

//go:embed pyast.py
var pythonScript string

func pythonTags(_ *lab.Lab, files []string) (map[string][]tag, error) {
	out, err := outputFor(files, "python3", "-I", "-c", pythonScript)
	if err != nil {
		return nil, err
	}
	var tags map[string][]tag
	if err := json.Unmarshal(out, &tags); err != nil {
		return nil, err
	}
	for _, ofFile := range tags {
		for i := range ofFile {
			ofFile[i].scored = true
		}
	}
	return tags, nil
}
