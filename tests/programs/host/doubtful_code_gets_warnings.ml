type light = Red | Amber | Green

let go = function Green -> true
let short = function [] | [_] -> true
let pairs = function (true, _) -> 0 | (_, None) -> 1 | (_, Some 0) -> 2
let vowel = function 'a' .. 'd' -> true
let sign = function n when n < 0 -> -1 | 0 -> 0
let same wanted x = match x with wanted -> true | 0 -> false
let last ?(step = 1) = step

let () =
  1 + 1;
  Printf.printf "%d";
  print_endline "still runs"
(* stdout {|
still runs
|} *)
(* warning {|
not matched: (Red | Amber)
not matched: _ :: _ :: _
not matched: (false, Some 1)
not matched: 'e'
a case with `when` does not count
this match case is unused
?step can never be left out
should have type unit, but has type int
a function that still needs 1 argument
|} *)
