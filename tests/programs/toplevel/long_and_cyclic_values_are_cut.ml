(* Long, deep and cyclic values are cut as OCaml's toplevel cuts them. *)
let rec cycle = 1 :: 2 :: cycle;;
type t = A of t | E;;
let rec knot = A knot;;
let rec nest n = if n = 0 then E else A (nest (n - 1));;
nest 100_000;;
String.make 1000 'a';;
List.init 1_000_000 (fun i -> ((), i land 1 = 0, Some (-1.5)));;
Array.make_matrix 30 30 0;;
(Some (Bytes.of_string "a\200"), "é\001");;
type node = { name : string; mutable next : node option };;
let node = { name = "first"; next = None };;
node.next <- Some node;;
node;;
module M = struct type p = { u : int; v : int Queue.t list } exception Oops of p end;;
M.Oops { M.u = -1; v = [ Queue.create () ] };;

(* stdout {|
val cycle : int list = [1; 2; <cycle>]
type t = A of t | E
val knot : t = A <cycle>
val nest : int -> t = <fun>
- : t =
A
 (A
   (A
     (A
       (A
         (A
           (A
             (A
               (A
                 (A
                   (A
                     (A
                       (A
                         (A
                           (A
                             (A
                               (A
                                 (A
                                   (A
                                     (A
                                       (A
                                         (A
                                           (A
                                             (A
                                               (A
                                                 (A
                                                   (A
                                                     (A
                                                       (A
                                                         (A
                                                           (A
                                                             (A
                                                               (A
                                                                 (A
                                                                   (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A
                                                                    (A ...))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))
- : string =
"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"... (* string length 1000; truncated *)
- : (unit * bool * float option) list =
[((), true, Some (-1.5)); ((), false, Some (-1.5)); ((), true, Some (-1.5));
 ((), false, Some (-1.5)); ((), true, Some (-1.5)); ((), false, Some (-1.5));
 ((), true, Some (-1.5)); ((), false, Some (-1.5)); ((), true, Some (-1.5));
 ((), false, Some (-1.5)); ((), true, Some (-1.5)); ((), false, Some (-1.5));
 ((), true, Some (-1.5)); ((), false, Some (-1.5)); ((), true, Some (-1.5));
 ((), false, Some (-1.5)); ((), true, Some (-1.5)); ((), false, Some (-1.5));
 ((), true, Some (-1.5)); ((), false, Some (-1.5)); ((), true, Some (-1.5));
 ((), false, Some (-1.5)); ((), true, Some (-1.5)); ((), false, Some (-1.5));
 ((), true, Some (-1.5)); ((), false, Some (-1.5)); ((), true, Some (-1.5));
 ((), false, Some (-1.5)); ((), true, Some (-1.5)); ((), false, Some (-1.5));
 ((), true, Some (-1.5)); ((), false, Some (-1.5)); ((), true, Some (-1.5));
 ((), false, Some (-1.5)); ((), true, Some (-1.5)); ((), false, Some (-1.5));
 ((), true, Some (-1.5)); ((), false, Some (-1.5)); ((), true, Some (-1.5));
 ((), false, Some (-1.5)); ((), true, Some (-1.5)); ((), false, Some (-1.5));
 ((), true, Some (-1.5)); ((), false, Some (-1.5)); ((), true, Some (-1.5));
 ((), false, Some (-1.5)); ((), true, Some (-1.5)); ((), false, Some (-1.5));
 ((), true, Some (-1.5)); ((), false, Some (-1.5)); ((), true, Some (-1.5));
 ((), false, Some (-1.5)); ((), true, Some (-1.5)); ((), false, Some (-1.5));
 ((), true, Some (-1.5)); ((), false, Some (-1.5)); ((), true, Some (-1.5));
 ((), false, Some (-1.5)); ((), true, Some (-1.5));
 ((), false, Some ...); ...]
- : int array array =
[|[|0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0;
    0; 0; 0; 0; 0; 0|];
  [|0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0;
    0; 0; 0; 0; 0; 0|];
  [|0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0;
    0; 0; 0; 0; 0; 0|];
  [|0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0;
    0; 0; 0; 0; 0; 0|];
  [|0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0;
    0; 0; 0; 0; 0; 0|];
  [|0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0;
    0; 0; 0; 0; 0; 0|];
  [|0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0;
    0; 0; 0; 0; 0; 0|];
  [|0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0;
    0; 0; 0; 0; 0; 0|];
  [|0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0;
    0; 0; 0; 0; 0; 0|];
  [|0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; ...|]; ...|]
- : bytes option * string = (Some (Bytes.of_string "a\200"), "é\001")
type node = { name : string; mutable next : node option; }
val node : node = {name = "first"; next = None}
- : unit = ()
- : node = {name = "first"; next = Some <cycle>}
module M :
  sig type p = { u : int; v : int Queue.t list; } exception Oops of p end
- : exn = M.Oops {M.u = -1; v = [<abstr>]}
|} *)
