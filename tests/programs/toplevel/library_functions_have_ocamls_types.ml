List.map;; List.fold_left;; List.fold_right;; List.iter;; List.iter2;; List.mapi;; List.assoc_opt;; List.sort;;
List.partition_map;; List.concat;; List.to_seq;; List.find_index;; List.equal;; List.compare;; List.split;;
Array.init;; Array.make_matrix;; Array.map2;; Array.sort;; Array.fold_left;; Array.iteri;; Array.concat;; Array.get;;
String.concat;; String.starts_with;; String.index_from_opt;; String.fold_left;; String.to_seq;;
Hashtbl.create;; Hashtbl.fold;; Hashtbl.find_all;; Hashtbl.iter;; Queue.add;; Stack.pop_opt;; Buffer.contents;;
Option.value;; Option.fold;; Result.bind;; Fun.protect;; Seq.unfold;; Random.int;;
Printf.printf;; Printf.sprintf;; Printf.fprintf;; Printf.ksprintf;; Printf.bprintf;;
Int32.add;; Int64.of_int32;; Int64.max_int;; Float.max;; Char.chr;;
fst;; ( |> );; ( @ );; ( := );; ref;; ignore;; failwith;; min;; open_in;; input_line;; exit;;

(* stdout {|
- : ('a -> 'b) -> 'a list -> 'b list = <fun>
- : ('acc -> 'a -> 'acc) -> 'acc -> 'a list -> 'acc = <fun>
- : ('a -> 'acc -> 'acc) -> 'a list -> 'acc -> 'acc = <fun>
- : ('a -> unit) -> 'a list -> unit = <fun>
- : ('a -> 'b -> unit) -> 'a list -> 'b list -> unit = <fun>
- : (int -> 'a -> 'b) -> 'a list -> 'b list = <fun>
- : 'a -> ('a * 'b) list -> 'b option = <fun>
- : ('a -> 'a -> int) -> 'a list -> 'a list = <fun>
- : ('a -> ('b, 'c) Either.t) -> 'a list -> 'b list * 'c list = <fun>
- : 'a list list -> 'a list = <fun>
- : 'a list -> 'a Seq.t = <fun>
- : ('a -> bool) -> 'a list -> int option = <fun>
- : ('a -> 'a -> bool) -> 'a list -> 'a list -> bool = <fun>
- : ('a -> 'a -> int) -> 'a list -> 'a list -> int = <fun>
- : ('a * 'b) list -> 'a list * 'b list = <fun>
- : int -> (int -> 'a) -> 'a array = <fun>
- : int -> int -> 'a -> 'a array array = <fun>
- : ('a -> 'b -> 'c) -> 'a array -> 'b array -> 'c array = <fun>
- : ('a -> 'a -> int) -> 'a array -> unit = <fun>
- : ('acc -> 'a -> 'acc) -> 'acc -> 'a array -> 'acc = <fun>
- : (int -> 'a -> unit) -> 'a array -> unit = <fun>
- : 'a array list -> 'a array = <fun>
- : 'a array -> int -> 'a = <fun>
- : string -> string list -> string = <fun>
- : prefix:string -> string -> bool = <fun>
- : string -> int -> char -> int option = <fun>
- : ('acc -> char -> 'acc) -> 'acc -> string -> 'acc = <fun>
- : String.t -> char Seq.t = <fun>
- : ?random:bool -> int -> ('a, 'b) Hashtbl.t = <fun>
- : ('a -> 'b -> 'acc -> 'acc) -> ('a, 'b) Hashtbl.t -> 'acc -> 'acc = <fun>
- : ('a, 'b) Hashtbl.t -> 'a -> 'b list = <fun>
- : ('a -> 'b -> unit) -> ('a, 'b) Hashtbl.t -> unit = <fun>
- : 'a -> 'a Queue.t -> unit = <fun>
- : 'a Stack.t -> 'a option = <fun>
- : Buffer.t -> string = <fun>
- : 'a option -> default:'a -> 'a = <fun>
- : none:'a -> some:('b -> 'a) -> 'b option -> 'a = <fun>
- : ('a, 'e) result -> ('a -> ('b, 'e) result) -> ('b, 'e) result = <fun>
- : finally:(unit -> unit) -> (unit -> 'a) -> 'a = <fun>
- : ('b -> ('a * 'b) option) -> 'b -> 'a Seq.t = <fun>
- : int -> int = <fun>
- : ('a, out_channel, unit) format -> 'a = <fun>
- : ('a, unit, string) format -> 'a = <fun>
- : out_channel -> ('a, out_channel, unit) format -> 'a = <fun>
- : (string -> 'd) -> ('a, unit, string, 'd) format4 -> 'a = <fun>
- : Buffer.t -> ('a, Buffer.t, unit) format -> 'a = <fun>
- : int32 -> int32 -> int32 = <fun>
- : int32 -> int64 = <fun>
- : int64 = 9223372036854775807L
- : float -> float -> float = <fun>
- : int -> char = <fun>
- : 'a * 'b -> 'a = <fun>
- : 'a -> ('a -> 'b) -> 'b = <fun>
- : 'a list -> 'a list -> 'a list = <fun>
- : 'a ref -> 'a -> unit = <fun>
- : 'a -> 'a ref = <fun>
- : 'a -> unit = <fun>
- : string -> 'a = <fun>
- : 'a -> 'a -> 'a = <fun>
- : string -> in_channel = <fun>
- : in_channel -> string = <fun>
- : int -> 'a = <fun>
|} *)
