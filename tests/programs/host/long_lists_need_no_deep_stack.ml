let size = 1_000_000
let numbers = List.init size (fun i -> i * 7919 mod size)

let () =
  let doubled = List.map (fun n -> 2 * n) numbers in
  Printf.printf "%d\n" (List.length (numbers @ doubled));
  Printf.printf "%d\n" (List.fold_right ( + ) doubled 0);
  Printf.printf "%b %d\n" (numbers = List.map (fun n -> n / 2) doubled) (compare (numbers @ [0]) numbers);
  Printf.printf "%b\n" (List.sort compare numbers = List.init size Fun.id)

(* stdout {|
2000000
999999000000
true 1
true
|} *)
