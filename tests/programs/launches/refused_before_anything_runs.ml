let contains text part =
  let n = String.length part in
  let rec from i = i + n <= String.length text && (String.sub text i n = part || from (i + 1)) in
  from 0

let v = Vector.create Int32 8

(* Only the first line counts, since the others quote this program. *)
let refused title parts launch =
  match launch () with
  | () -> Printf.printf "%s: ran\n" title
  | exception Kernel_error report ->
    let why = List.hd (String.split_on_char '\n' report) in
    Printf.printf "%s: %s\n" title (if List.for_all (contains why) parts then "refused" else why)

let%kernel mark (marks : int32 vector) (amount : int32) = marks.(0) <- amount
let%kernel waits (marks : int32 vector) = barrier (); marks.(0) <- 1
let%kernel votes (marks : int32 vector) = marks.(0) <- warp_ballot true

let%kernel hoards (marks : int32 vector) =
  let%shared s = Array.create Int32 12289 in
  s.(0) <- 1;
  marks.(0) <- s.(0)

let () =
  refused "no size" ["how many threads"] (fun () -> Execute.run mark [Vec v; Int 1]);
  refused "no block" ["~block"] (fun () -> mark ~grid:1 v 1);
  refused "both sizes" ["not both"] (fun () -> mark ~grid:1 ~block:1 ~threads:1 v 1);
  refused "empty block" ["1 to 1024"] (fun () -> mark ~grid:1 ~block:0 v 1);
  refused "large block" ["1 to 1024"] (fun () -> mark ~grid:1 ~block:(11, 10, 10) v 1);
  refused "wrapping block" ["1 to 1024"] (fun () -> mark ~grid:1 ~block:(1 lsl 32 + 1) v 1);
  refused "negative" ["negative"] (fun () -> mark ~threads:(-1) v 1);
  refused "many threads" ["2147483648"] (fun () -> mark ~threads:(1, 1 lsl 31) v 1);
  refused "many blocks" ["2147483648"] (fun () -> mark ~grid:(1 lsl 24) ~block:128 v 1);
  refused "barrier" ["~threads"] (fun () -> waits ~threads:8 v);
  refused "warp" ["~threads"] (fun () -> votes ~threads:32 v);
  refused "part of a warp" ["32"] (fun () -> votes ~grid:1 ~block:48 v);
  refused "shared memory" ["49156"; "KiB"] (fun () -> hoards ~grid:1 ~block:1 v);
  refused "missing" ["amount"] (fun () -> mark ~threads:1 v);
  refused "extra" ["2"; "3"] (fun () -> mark ~threads:1 v 1 2);
  refused "float" ["amount"; "int32"; "float"] (fun () -> mark ~threads:1 v 1.0);
  refused "kind" ["marks"; "int32"; "int64"] (fun () -> mark ~threads:1 (Vector.create Int64 1) 1);
  refused "too wide" ["amount"; "2147483648"] (fun () -> mark ~threads:1 v (1 lsl 31));
  Printf.printf "%ld\n" v.(0)

(* stdout {|
no size: refused
no block: refused
both sizes: refused
empty block: refused
large block: refused
wrapping block: refused
negative: refused
many threads: refused
many blocks: refused
barrier: refused
warp: refused
part of a warp: refused
shared memory: refused
missing: refused
extra: refused
float: refused
kind: refused
too wide: refused
0
|} *)
