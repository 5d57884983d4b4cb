(* Float loops: on refs, on arrays and on records. *)
let mandelbrot size =
  let total = ref 0 in
  for row = 0 to size - 1 do
    for column = 0 to size - 1 do
      let cr = (3.0 *. float column /. float size) -. 2.0 and ci = (3.0 *. float row /. float size) -. 1.5 in
      let x = ref 0.0 and y = ref 0.0 and turns = ref 0 in
      while !turns < 100 && (!x *. !x) +. (!y *. !y) <= 4.0 do
        let next = (!x *. !x) -. (!y *. !y) +. cr in
        y := (2.0 *. !x *. !y) +. ci;
        x := next;
        incr turns
      done;
      total := !total + !turns
    done
  done;
  !total

let matmul n =
  let a = Array.init n (fun r -> Array.init n (fun c -> float ((r + c) mod 7))) in
  let product = Array.make_matrix n n 0.0 in
  for r = 0 to n - 1 do
    for c = 0 to n - 1 do
      for k = 0 to n - 1 do
        product.(r).(c) <- product.(r).(c) +. (a.(r).(k) *. a.(k).(c))
      done
    done
  done;
  Array.fold_left (Array.fold_left ( +. )) 0.0 product

type body = { mutable position : float; mutable velocity : float }

let spring steps =
  let body = { position = 1.0; velocity = 0.0 } in
  for _ = 1 to steps do
    body.velocity <- body.velocity -. (0.001 *. sin body.position);
    body.position <- body.position +. (0.001 *. body.velocity)
  done;
  sqrt (abs_float body.position)

let () = Printf.printf "%d %.0f %.6f\n" (mandelbrot 400) (matmul 180) (spring 3_000_000)
