type shape = Dot | Line of bool | Box of int32 * bool;;
let%kernel a (v : int32 vector) = v.(0) <- (match v.(1) with 0 -> 5 | 1 -> 6);;
let%kernel b (v : int32 vector) = match Dot with Dot | Box _ -> () | Line true -> ();;
let%kernel c (v : int32 vector) = match (v.(0) > 0, Some Dot) with (true, _) | (_, None) | (_, Some (Dot | Line _)) -> ();;
let%kernel d (v : int32 vector) = match v.(0) with n when n > 0 -> () | n when n <= 0 -> ();;
let%kernel e (v : int32 vector) = let (Some x) = Some 1 in v.(0) <- x;;

(* stdout {|
type shape = Dot | Line of bool | Box of int32 * bool
|} *)
(* error {|
this match is not exhaustive: no case matches 2
this match is not exhaustive: no case matches Line false
this match is not exhaustive: no case matches (false, Some (Box (_, _)))
this match is not exhaustive: no case matches _
this pattern is not exhaustive: it does not match None
|} *)
