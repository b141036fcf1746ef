package protocol

// Limits on one connection's unsaved text.
const (
	MaxBuffers     = 256
	MaxBufferBytes = 32 << 20
)

// BufferSetParams are the params of Buffer.Set.
type BufferSetParams struct {
	File string `json:"file" range:"1,4096" doc:"The file; it need not exist yet."`
	Text string `json:"text" log:"-" doc:"Its whole text."`
}

// BufferClearParams are the params of Buffer.Clear.
type BufferClearParams struct {
	File string `json:"file" range:"1,4096" doc:"The file."`
	Text string `json:"text,omitempty" log:"-" doc:"Ignored, so that both Buffer methods take the same params."`
}
