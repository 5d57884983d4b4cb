open Printf

let () =
  printf "%d|%6d|%-6d|%06d|%+d|%.4d|%8.4d|%#d\n" min_int (-12) 12 (-12) 0 7 (-7) 1234567;
  printf "%u|%x|%#X|%#o|%#x|%#010x\n" (-1) 48879 48879 8 0 255;
  printf "%ld|%lx|%-5ld|%Lu|%+Ld|%Lo\n" Int32.min_int (-2l) 3l (-1L) 5L 64L;
  printf "%f|%.0f|%.0f|%10.3e|%G|%-+8.2f|%010.3f|% .1f\n" 1e10 0.5 1.5 (-1234.56) 1e-10 2.5 (-3.14159) 1.;
  printf "%F|%F|%.3F|%F|%F|%h|%H\n" 1. 0.1 3.14159 1e100 neg_infinity 1.5 (-0.1);
  printf "%f|%5.1f|%-6g|%06f|%e\n" nan infinity neg_infinity infinity (-0.);
  printf "%5s|%-5s|%S|%8S|%c|%C|%C|%6b|%B\n" "ab" "ab" "a\"\t\200" "x" 'c' '\'' '"' true false;
  printf "%*d|%-*s|%*d|%.*f|%*.*e\n" 4 1 4 "a" (-4) 2 2 1.005 12 1 250.;
  printf "%%|%,|@|%!\n"

(* %a and %t print in their place. *)
let rec items out = function [] -> () | [x] -> fprintf out "%d" x | x :: rest -> fprintf out "%d, %a" x items rest
let point () (x, y) = sprintf "(%g, %g)" x y

let () =
  printf "[%a] %t!\n" items [1; 2; 3] (fun out -> output_string out "done");
  print_endline (sprintf "%a -> %a %t" point (0., 1.) point (2.5, -1.) (fun () -> "end"));
  let buffer = Buffer.create 8 in
  bprintf buffer "<%a|%d>" Buffer.add_string "inner" 4;
  print_endline (Buffer.contents buffer)

(* A format may be passed on, and a partial application used again. *)
let fail format = ksprintf failwith format
let log verbose format = if verbose then fprintf stdout format else ifprintf stdout format

let () =
  (try fail "bad size %dx%d" 3 4 with Failure message -> print_endline message);
  log false "hidden %d\n" 1;
  log true "shown %d\n" 2;
  kfprintf (fun out -> output_string out " and after\n") stdout "%s" "before";
  List.iter (printf "%s=%d\n" "n") [1; 2]

(* stdout {|
-4611686018427387904|   -12|12    |-00012|+0|0007|   -0007|1_234_567
9223372036854775807|beef|0XBEEF|010|0|0x000000ff
-2147483648|fffffffe|3    |18446744073709551615|+5|100
10000000000.000000|0|2|-1.235e+03|1E-10|+2.50   |-00003.142| 1.0
1.|0.1|3.14|1e+100|neg_infinity|0x1.8p+0|-0X1.999999999999AP-4
nan|  inf|-inf  |000inf|-0.000000e+00
   ab|ab   |"a\"\t\200"|     "x"|c|'\''|'"'|  true|false
   1|a   |2   |1.00|     2.5e+02
%||@|
[1, 2, 3] done!
(0, 1) -> (2.5, -1) end
<inner|4>
bad size 3x4
shown 2
before and after
n=1
n=2
|} *)
