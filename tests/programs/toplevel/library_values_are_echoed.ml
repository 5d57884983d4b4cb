Ok 1;;
[Error "no"; Ok 2.5];;
Either.Left 'a';;
Bytes.make 2 'x';;
let queue : int Queue.t = Queue.create ();;
stdout;;
List.to_seq [1];;
List.to_seq [1] ();;
classify_float 0.;;
List.init 12 (fun i -> (i, String.make i '*'));;
Array.init 3 (fun i -> ref (Some (-i)));;
Printf.sprintf "%5.1f";;
let show = Printf.printf "%d %a";;
(infinity, nan, min_float, Float.epsilon);;

(* stdout {|
- : (int, 'a) result = Ok 1
- : (float, string) result list = [Error "no"; Ok 2.5]
- : (char, 'a) Either.t = Either.Left 'a'
- : bytes = Bytes.of_string "xx"
val queue : int Queue.t = <abstr>
- : out_channel = <abstr>
- : int Seq.t = <fun>
- : int Seq.node = Seq.Cons (1, <fun>)
- : fpclass = FP_zero
- : (int * string) list =
[(0, ""); (1, "*"); (2, "**"); (3, "***"); (4, "****"); (5, "*****");
 (6, "******"); (7, "*******"); (8, "********"); (9, "*********");
 (10, "**********"); (11, "***********")]
- : int option ref array =
[|{contents = Some 0}; {contents = Some (-1)}; {contents = Some (-2)}|]
- : float -> string = <fun>
val show : int -> (out_channel -> '_weak1 -> unit) -> '_weak1 -> unit = <fun>
- : float * float * float * float =
(infinity, nan, 2.22507385850720138e-308, 2.22044604925031308e-16)
|} *)
