; No word in a document is a use of a name.
(document) @string

(atx_heading heading_content: (_) @name) @heading
(setext_heading heading_content: (_) @name) @heading
