(*** a module as a whole has its rare values ***)
module Text = struct include String let first_byte s = get_uint8 s 0 end
module B = Bytes
let () = Printf.printf "%d %d %d" (Text.first_byte "A") (Text.hash "A") (B.get_int16_be (B.of_string "ab") 0); let open Seq in iter print_int (take 3 (cycle (return 1)))
(*** binary files ***)
let name = Filename.temp_file "ints" ""
let () = Out_channel.with_open_bin name (fun file -> List.iter (output_binary_int file) [1; -2; 0x7FFFFFFF; 0x180000000]; flush file; Printf.printf "%d %Ld\n" (out_channel_length file) (Out_channel.pos file));
  In_channel.with_open_bin name (fun file -> for _ = 1 to 4 do Printf.printf "%d " (input_binary_int file) done;
    In_channel.seek file 14L; let b = Bytes.create 4 in Printf.printf "%b %b" (In_channel.really_input file b 0 4 = None) (In_channel.isatty file)); Sys.remove name
(*** buffer sequences ***)
let b = Buffer.of_seq (String.to_seq "abc")
let () = Buffer.add_seq b (List.to_seq ['d'; 'e']); Buffer.add_subbytes b (Bytes.of_string "xyz") 1 2; Buffer.add_int16_be b 0x4142; Buffer.add_int8 b 67;
  Seq.iter (fun (i, c) -> Printf.printf "%d%c" i c) (Buffer.to_seqi b);
  let target = Bytes.make 5 '-' in Buffer.blit b 2 target 1 3; print_bytes target; try Buffer.blit b 9 target 0 2 with Invalid_argument cause -> print_string cause
(*** buffer substitution ***)
let () = List.iter (fun text -> let b = Buffer.create 1 in Buffer.add_substitute b (fun name -> "<" ^ name ^ ">") text; print_endline (Buffer.contents b))
  ["$a and $(b c) and ${d(e)}"; "\\$a \\b \\\\"; "cost: 5$"; "$ x"; "$(a(b))c"; "$a$b_1."; "end\\"; "${open"]
(*** bytes binary integers ***)
let b = Bytes.make 10 '.'
let show () = Printf.printf "%S\n" (Bytes.to_string b)
let () = List.iter (fun set -> set b 1 (-300); show ()) Bytes.[set_int8; set_uint16_be; set_int16_le; set_int16_be; set_uint16_ne];
  Bytes.set_int32_be b 2 0x01020304l; show (); Bytes.set_int64_be b 2 (-2L); show (); Printf.printf "%Ld %d" (Bytes.get_int64_be b 2) (Bytes.get_int16_be b 8);
  List.iter (fun i -> try Bytes.set_int32_be b i 0l with Invalid_argument _ -> show ()) [7; -1]
(*** bytes extending ***)
let () = List.iter (fun (l, r) -> match Bytes.extend (Bytes.of_string "abcdef") l r with
  | b -> let start = max l 0 in Printf.printf "%d %s\n" (Bytes.length b) (Bytes.sub_string b (min start (Bytes.length b)) (max 0 (Bytes.length b - start - max r 0)))
  | exception Invalid_argument cause -> print_endline cause) [0, 0; 2, 1; -2, 0; 1, -3; -4, -4; -6, 2]
(*** bytes searching ***)
let b = Bytes.of_string "one,two,\tthree"
let () = Printf.printf "%d %d %d %b %b %b\n" (Bytes.rindex b ',') (Bytes.index_from b 4 ',') (Bytes.rindex_from b 6 ',') (Bytes.rcontains_from b 2 ',') (Bytes.starts_with ~prefix:(Bytes.of_string "on") b) (Bytes.contains_from b 8 ',');
  List.iter (fun part -> print_bytes (Bytes.escaped (Bytes.capitalize_ascii part))) (Bytes.split_on_char ',' b)
(*** either and result ***)
let values = [Either.Left 1; Either.Right "a"; Either.Left 0]
let () = List.sort (Either.compare ~left:compare ~right:compare) values |> List.map (Either.map_left succ) |> List.map (Either.map_right String.uppercase_ascii) |> List.iter (Either.iter ~left:print_int ~right:print_string);
  Printf.printf " %b %d %d" (Result.equal ~ok:( = ) ~error:( = ) (Ok 1) (Error 1)) (Result.compare ~ok:compare ~error:compare (Error 1) (Ok 2)) (Seq.length (Result.to_seq (Ok ())))
(*** exception printers ***)
exception Shape of int list
let () = Printexc.register_printer (function Shape axes -> Some (String.concat "x" (List.map string_of_int axes)) | _ -> None);
  Printexc.register_printer (fun _ -> raise Exit);
  List.iter print_endline [Printexc.to_string (Shape [2; 3]); Printexc.to_string Not_found; Printexc.to_string_default (Failure "f"); Printexc.exn_slot_name (Failure "f")]
(*** exceptions raised again ***)
let () = try (try raise Exit with failure -> let trace = Printexc.get_raw_backtrace () in print_string "cleaned "; Printexc.raise_with_backtrace failure trace) with Exit -> print_string (Printexc.get_backtrace ())
(*** file names for the shell ***)
let () = print_endline (Filename.quote_command "my tool" ~stdin:"in" ~stdout:"o'ut" ~stderr:"o'ut" ["a b"; ""]); print_endline (Filename.quote_command "t" ~stderr:Filename.null []);
  List.iter (fun name -> Printf.printf "%b " (Filename.is_implicit name)) ["a"; "./a"; "../a"; "/a"; ".a"; ""]
(*** float arrays ***)
module A = Float.Array
let a = A.init 6 (fun i -> sin (float i))
let () = A.sort Float.compare a; A.set a 0 nan; A.iter (Printf.printf "%.3f ") (A.append a (A.map2 ( *. ) a a));
  Printf.printf "%b %b %d" (A.mem nan a) (A.mem_ieee nan a) (Array.length (A.map_to_array truncate a))
(*** float extras ***)
let () = let a, b = Float.min_max_num nan 2. in Printf.printf "%g %g %b %b %Lx" a b (Float.is_nan Float.quiet_nan) (Float.is_nan Float.signaling_nan) (Int64.bits_of_float Float.signaling_nan)
(*** hashes of each module ***)
let () = List.iter (Printf.printf "%d\n") [Int.hash 5; Int.seeded_hash 3 5; Int32.hash 5l; Int64.seeded_hash 9 (-5L); Bool.hash true; Char.hash 'a'; Char.seeded_hash 1 'a';
  Float.hash 1.5; Float.seeded_hash 2 1.5; String.hash "kernel"; String.seeded_hash 7 "kernel"; Uchar.seeded_hash 4 Uchar.rep]
(*** hashes with parameters ***)
let long = List.init 300 Fun.id
let () = List.iter (Printf.printf "%d\n") [Hashtbl.hash_param 3 100 long; Hashtbl.hash_param 200 1000 long; Hashtbl.hash_param 10 2 long; Hashtbl.seeded_hash (-1) (1, "a"); Hashtbl.seeded_hash_param 50 60 7 long]
(*** lazy mapping ***)
let () = let known = Lazy.map_val (fun x -> print_string "now "; x + 1) (Lazy.from_val 1) and later = Lazy.map_val (fun x -> print_string "later "; x) (lazy (1 + 2)) in
  print_string "then "; print_int (Lazy.force_val known); print_int (Lazy.force later); print_string (Unit.to_string ()); Printf.printf "%b" Bool.(true && not false)
(*** printf prints commands as they are ***)
let () = Printf.printf "@[<v %d>@ @@ @%% %@ a@b.c@]@.\n" 2; Printf.ikfprintf (fun _ -> print_string "k") stdout "%d" 1; Printf.ibprintf (Buffer.create 1) "%s" "x"
(*** queues and stacks ***)
let q = Queue.create () and s = Stack.create ()
let () = Queue.add_seq q (Seq.init 4 Fun.id); Queue.drop q; Stack.add_seq s (Queue.to_seq q); Stack.iter print_int s;
  let key = "k" in List.iter (fun (_, v) -> print_int v) (List.remove_assq key ["k" ^ "", 1; key, 2; key, 3])
(*** random ranges ***)
let () = Random.init 5;
  List.iter (fun (min, max) -> Printf.printf "%ld " (Random.int32_in_range ~min ~max)) [-3l, 9l; 4l, 4l; Int32.min_int, Int32.max_int; -2000000000l, 2000000000l; 0l, Int32.max_int; 1l, Int32.max_int];
  List.iter (fun (min, max) -> Printf.printf "%Ld " (Random.int64_in_range ~min ~max)) [-3L, 9L; Int64.min_int, Int64.max_int; -5L, Int64.max_int]
(*** random splitting ***)
let () = Random.init 1; let child = Random.split () in let saved = Random.State.to_binary_string (Random.State.split child) in
  Printf.printf "%S %d %d %d" saved (Random.State.bits (Random.State.of_binary_string saved)) (Random.State.bits child) (Random.bits ());
  try ignore (Random.State.of_binary_string "no") with Failure _ -> print_string " refused"
(*** shell commands ***)
let () = print_endline "first"; let status = Sys.command "echo second; exit 3" in Printf.printf "%d %b %b %b\n" status !Sys.interactive Sys.unix Sys.big_endian
(*** string binary integers ***)
let text = "\x01\xfe\x80\x7f\xff\x00\x12\x9a\xbc"
let () = for i = 0 to 1 do
  List.iter (fun get -> Printf.printf "%d " (get text i)) String.[get_uint8; get_int8; get_uint16_le; get_uint16_be; get_uint16_ne; get_int16_le; get_int16_be; get_int16_ne];
  List.iter (fun get -> Printf.printf "%ld " (get text i)) String.[get_int32_le; get_int32_be; get_int32_ne];
  List.iter (fun get -> Printf.printf "%Ld " (get text i)) String.[get_int64_le; get_int64_be; get_int64_ne] done;
  try ignore (String.get_int64_be text 2) with Invalid_argument cause -> print_string cause
(*** temporary folders ***)
let folder = Filename.temp_dir "work" ""
let () = Filename.set_temp_dir_name folder; let file = Filename.temp_file "a" ".b" in
  Printf.printf "%b %b %b" (Filename.dirname file = folder) (Sys.is_regular_file file) (Sys.is_regular_file folder); Sys.remove file; Sys.rmdir folder
(*** uchar basics ***)
let attempt f = print_endline (try string_of_int (f ()) with Invalid_argument cause -> cause)
let () = List.iter attempt Uchar.[(fun () -> to_int (succ (of_int 0xD7FF))); (fun () -> to_int (pred (of_int 0xE000))); (fun () -> to_int (succ max)); (fun () -> to_int (pred min));
  (fun () -> to_int (of_int 0xD800)); (fun () -> Char.code (to_char rep)); (fun () -> hash bom); (fun () -> utf_8_byte_length max); (fun () -> compare rep bom)]
(*** unbuffered files ***)
let name = Filename.temp_file "log" ""
let file = Out_channel.open_gen [Out_channel.Open_wronly; Open_append] 0o600 name
let size () = Printf.printf "%Ld " (In_channel.with_open_gen [In_channel.Open_rdonly] 0 name In_channel.length)
let () = Out_channel.output_substring file "abc" 0 2; size (); Out_channel.set_buffered file false; size (); output_char file 'x'; size ();
  Printf.printf "%b" (Out_channel.is_buffered file); Out_channel.close_noerr file; Sys.remove name
(*** unicode encoding ***)
let () = List.iter (fun code -> List.iter (fun add -> let b = Buffer.create 1 in add b (Uchar.of_int code); Printf.printf "%S " (Buffer.contents b))
  [Buffer.add_utf_8_uchar; Buffer.add_utf_16be_uchar; Buffer.add_utf_16le_uchar];
  print_int (Bytes.set_utf_8_uchar (Bytes.create 3) 1 (Uchar.of_int code))) [0; 0x7F; 0x80; 0x7FF; 0x800; 0xFFFF; 0x10000; 0x1F600; 0x10FFFF]
(*** unicode reversing ***)
let rec decode text i = if i = String.length text then [] else let d = String.get_utf_8_uchar text i in Uchar.utf_decode_uchar d :: decode text (i + Uchar.utf_decode_length d)
let () = let b = Buffer.create 9 in List.iter (Buffer.add_utf_8_uchar b) (List.rev (decode "naïve → 日本\xff" 0)); print_endline (Buffer.contents b)
(*** unsigned integers ***)
let show = function Some n -> Printf.printf "%d " n | None -> print_string "none "
let () = List.iter (fun n -> show (Int32.unsigned_to_int n)) [0l; 7l; -1l; Int32.min_int];
  List.iter (fun n -> show (Int64.unsigned_to_int n)) [0L; 7L; -1L; Int64.max_int; Int64.min_int; Int64.of_int max_int; Int64.succ (Int64.of_int max_int)]
(*** utf 16 random bytes ***)
let bytes = "\x00\x41\xd7\xd8\xdb\xdc\xdf\xe0"
let () = for _ = 1 to 2000 do
  let text = String.init (1 + Random.int 5) (fun _ -> bytes.[Random.int (String.length bytes)]) in
  List.iter (fun d -> Printf.printf "%b %d %x " (Uchar.utf_decode_is_valid d) (Uchar.utf_decode_length d) (Uchar.to_int (Uchar.utf_decode_uchar d)))
    [String.get_utf_16be_uchar text 0; String.get_utf_16le_uchar text 0];
  Printf.printf "%S %b\n" text (String.is_valid_utf_16le text) done
(*** utf 8 random bytes ***)
let bytes = "\x41\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xdf\xe0\xe1\xed\xef\xf0\xf1\xf4\xf5"
let () = for _ = 1 to 4000 do
  let text = String.init (1 + Random.int 4) (fun _ -> bytes.[Random.int (String.length bytes)]) in
  let d = String.get_utf_8_uchar text 0 in
  Printf.printf "%S %b %d %x %b\n" text (Uchar.utf_decode_is_valid d) (Uchar.utf_decode_length d) (Uchar.to_int (Uchar.utf_decode_uchar d)) (String.is_valid_utf_8 text) done
