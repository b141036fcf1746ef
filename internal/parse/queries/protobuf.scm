(package (full_ident) @package)
(import path: (_) @path) @import

; The skeleton turns an extend block into a message of that name.
((message (message_name) @name) @ignored @scope
 (#match? @name "^extend$"))

(message (message_name) @name (message_body) @body) @struct
(enum (enum_name) @name (enum_body) @body) @enum
(service (service_name) @name) @interface
(rpc (rpc_name) @name) @method
(enum_field . (identifier) @name) @enum_member
(field (identifier) @name) @field
(map_field (identifier) @name) @field
(oneof_field (identifier) @name) @field
(oneof (identifier) @name @field)
