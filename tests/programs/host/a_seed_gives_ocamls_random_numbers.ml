let draw () =
  for _ = 1 to 4 do Printf.printf "%d " (Random.int 1000) done;
  Printf.printf "%.17g " (Random.float 2.);
  Printf.printf "%b " (Random.bool ());
  Printf.printf "%d " (Random.bits ());
  Printf.printf "%d " (Random.full_int max_int);
  Printf.printf "%d " (Random.int_in_range ~min:(-5) ~max:5);
  Printf.printf "%ld " (Random.int32 1_500_000_000l);
  Printf.printf "%Ld\n" (Random.int64 Int64.max_int)

let () =
  draw ();
  Random.init 42;
  let saved = Random.get_state () in
  draw ();
  Random.set_state saved;
  draw ();
  Random.full_init (Array.init 7 (fun i -> -i));
  draw ();
  let own = Random.State.make [| 1; 2 |] and cards = Array.init 10 Fun.id in
  Array.shuffle ~rand:(Random.State.int own) cards;
  Array.iter print_int cards;
  print_endline (try string_of_int (Random.int 0) with Invalid_argument name -> " " ^ name)

(* stdout {|
754 262 510 865 0.32327972934609694 false 403737495 3425426817394370365 1 922951961 1293701983359432623
864 320 147 296 0.79345903044753818 true 872393122 1558617857693715410 -5 1282762953 9066030778947795191
864 320 147 296 0.79345903044753818 true 872393122 1558617857693715410 -5 1282762953 9066030778947795191
345 316 494 932 0.089381914373477311 true 590419704 315977290187566985 -4 455557766 1018460388050676522
6104928357 Random.int
|} *)
