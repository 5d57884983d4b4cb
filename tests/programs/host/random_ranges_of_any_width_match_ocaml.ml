let () =
  Random.init 5;
  List.iter
    (fun (min, max) -> Printf.printf "%d\n" (Random.int_in_range ~min ~max))
    [ (1, 6); (0, 0x3fff_fffe); (0, 0x3fff_ffff); (0x4000_0000, 0x4000_0009); (-2_000_000_000, 2_000_000_000);
      (1 lsl 40, (1 lsl 40) + 9); (1, max_int); (0, max_int); (min_int, max_int) ]

(* stdout {|
6
203058675
461256369
1073741824
57881286
1099511627781
3976297119798425352
830923161937535921
1125271562958960002
|} *)
