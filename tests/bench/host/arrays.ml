(* Integer loops over arrays and strings, on names bound at the top level as in a notebook. *)
let n = 3_000_000

let is_prime = Array.make (n + 1) true

let primes = ref 0

let () =
  for i = 2 to n do
    if is_prime.(i) then begin
      incr primes;
      let multiple = ref (2 * i) in
      while !multiple <= n do
        is_prime.(!multiple) <- false;
        multiple := !multiple + i
      done
    end
  done

let edit_distance a b =
  let row = Array.init (String.length b + 1) Fun.id in
  for i = 1 to String.length a do
    let diagonal = ref row.(0) in
    row.(0) <- i;
    for j = 1 to String.length b do
      let replaced = if a.[i - 1] = b.[j - 1] then !diagonal else !diagonal + 1 in
      diagonal := row.(j);
      row.(j) <- min replaced (1 + min row.(j) row.(j - 1))
    done
  done;
  row.(String.length b)

let word step = String.init 1500 (fun i -> Char.chr (97 + (i * i / step mod 26)))

let () = Printf.printf "%d %d\n" !primes (edit_distance (word 3) (word 7))
