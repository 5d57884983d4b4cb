let rows = 4 in let (low, high) = (1, rows) in high - low;;
(rows, low, high);;
let twin x = (x, x) in twin 1;;
twin "polymorphic";;
let open List in let sizes = map length [[1]; []] in sizes;;
sizes;;

(* A cell keeps one type, whatever the expression that left it showed. *)
let seen = ref [] in List.length !seen;;
let alias = seen;;
seen := ["a"];;
alias := [1];;

(* Only the leading bindings stay, and only if the expression ends well. *)
ignore (let inner = 1 in inner);;
inner;;
let lost = 1 in failwith "stop";;
lost;;

let limit = 1;;
let limit = 2 in limit;;
limit;;
let%kernel fill (v : int32 vector) = v.(0) <- rows;;
(* stdout {|
- : int = 3
- : int * int * int = (4, 1, 4)
- : int * int = (1, 1)
- : string * string = ("polymorphic", "polymorphic")
- : int list = [1; 0]
- : int list = [1; 0]
- : int = 0
val alias : '_weak1 list ref = {contents = []}
- : unit = ()
- : unit = ()
val limit : int = 1
- : int = 2
- : int = 1
|} *)
(* error {|
has type int, but string was expected
unbound value inner
uncaught exception Failure "stop"
unbound value lost
kernels do not see those
|} *)

(* warning {|
this is the older limit
|} *)
