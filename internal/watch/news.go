package watch

// news is what a notifier has heard since it was last asked.
type news struct {
	entries map[location]touch
	paths   map[string]bool // followed paths that were touched
	lost    bool            // events are missing, so anything may have changed
}

// A location is an entry of a directory, or without a name the directory itself.
type location struct {
	dir  *dir
	name string
}
