(* Gaussian elimination with partial pivoting *)
let solve matrix rhs =
  let n = Array.length rhs in
  let m = Array.mapi (fun i row -> Array.append row [| rhs.(i) |]) matrix in
  for k = 0 to n - 1 do
    let best = ref k in
    for i = k + 1 to n - 1 do if abs_float m.(i).(k) > abs_float m.(!best).(k) then best := i done;
    let row = m.(!best) in
    m.(!best) <- m.(k);
    m.(k) <- row;
    for i = 0 to n - 1 do
      if i <> k then
        let factor = m.(i).(k) /. row.(k) in
        for j = n downto k do m.(i).(j) <- m.(i).(j) -. factor *. row.(j) done
    done
  done;
  Array.init n (fun i -> m.(i).(n) /. m.(i).(i));;

let hilbert = Array.init 4 (fun i -> Array.init 4 (fun j -> 1. /. float (i + j + 1))) in
Array.iter (Printf.printf "%.13g ") (solve hilbert (Array.make 4 1.));;

type body = { mutable x : float; mutable v : float; mass : float };;

let spring = { x = 1.; v = 0.; mass = 2. } and steps = ref 0 in
while spring.x > 0. do
  spring.v <- spring.v -. 0.001 *. spring.x /. spring.mass;
  spring.x <- spring.x +. 0.001 *. spring.v;
  incr steps
done;
Printf.printf "\n%d %.17g\n" !steps spring.v;;

(* 30! in base 10000 *)
let rec times n carry = function
  | [] -> if carry = 0 then [] else carry mod 10_000 :: times n (carry / 10_000) []
  | digit :: rest -> let p = digit * n + carry in p mod 10_000 :: times n (p / 10_000) rest;;

List.init 30 succ |> List.fold_left (fun big n -> times n 0 big) [1] |> List.rev
|> List.iteri (fun i -> Printf.printf (if i = 0 then "%d" else "%04d"));;

let crc32 text =
  let step crc = Int32.(logxor (shift_right_logical crc 1) (if logand crc 1l = 1l then 0xEDB88320l else 0l)) in
  let rec repeat n f x = if n = 0 then x else repeat (n - 1) f (f x) in
  Int32.lognot (String.fold_left (fun crc c -> repeat 8 step (Int32.logxor crc (Int32.of_int (Char.code c)))) (-1l) text);;

Printf.printf "\n%08lx\n" (crc32 "123456789");;

let queens n =
  let rec place columns rising falling =
    if columns = 1 lsl n - 1 then 1
    else
      let free = ref (lnot (columns lor rising lor falling) land (1 lsl n - 1)) and total = ref 0 in
      while !free <> 0 do
        let bit = !free land - !free in
        free := !free lxor bit;
        total := !total + place (columns lor bit) ((rising lor bit) lsl 1) ((falling lor bit) lsr 1)
      done;
      !total
  in
  place 0 0 0;;

print_int (queens 7); print_newline ();;

(* Each turn of a loop has its own counter, but they share one reference. *)
let calls = ref [] and shared = ref 0 in
for i = 1 to 3 do calls := (fun () -> shared := !shared + i; !shared) :: !calls done;
List.iter (fun call -> Printf.printf "%d " (call ())) !calls

(* stdout {|
-3.999999999999 59.99999999999 -180 140 
2221 -0.70710679093506101
265252859812191058636308480000000
cbf43926
40
3 5 6 |} *)
