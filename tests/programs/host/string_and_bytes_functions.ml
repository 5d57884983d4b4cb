let show l = print_endline (String.concat " " (List.map (Printf.sprintf "%S") l))
let fails f = print_endline (try ignore (f ()); "no failure" with e -> Printexc.to_string e)
let path = "usr/local//lib"

let () =
  show (String.split_on_char '/' path @ String.split_on_char '/' "");
  show [String.trim " \t a b \r\n"; String.trim "  "; String.concat ", " []; String.concat "" ["a"; ""; "b"]];
  show [String.capitalize_ascii ""; String.uncapitalize_ascii "ABC"; String.uppercase_ascii "caf\xc3\xa9 1z"];
  show [String.escaped "\000\b\127\255'\"\\"; Char.escaped '\''; Char.escaped '"'; Char.escaped '\200'];
  show [String.mapi (fun i c -> if i mod 2 = 0 then c else '.') path; String.of_seq (List.to_seq ['o'; 'k'])];
  show [String.fold_right (fun c s -> s ^ String.make 1 c) "stressed" ""];
  Printf.printf "%d %d %d\n" (String.index_from path 4 '/') (String.rindex_from path 8 '/') (String.rindex path 'l');
  Printf.printf "%b %b\n" (String.index_from_opt path 14 'b' = None) (String.contains "a\000b" 'b');
  Printf.printf "%b %b\n" (String.starts_with ~prefix:"usr/local//lib/" path) (String.ends_with ~suffix:"" path);
  Printf.printf "%d %d %d\n" (String.compare "b" "ab") (compare "a" "a\000") (Char.compare 'a' 'z')

let () =
  let original = "hello" in
  let bytes = Bytes.of_string original in
  Bytes.set bytes 0 'j';
  let snapshot = Bytes.to_string bytes in
  Bytes.fill bytes 2 2 '-';
  Bytes.blit_string "ab" 1 bytes 4 1;
  show [original; snapshot; Bytes.to_string (Bytes.uppercase_ascii bytes); Bytes.sub_string bytes 1 2];
  Bytes.set_int32_le bytes 1 (-2l);
  Printf.printf "%ld %d %d\n" (Bytes.get_int32_le bytes 1) (Bytes.get_uint16_le bytes 0) (Bytes.get_uint8 bytes 1)

let () =
  let buffer = Buffer.create 0 in
  for i = 1 to 100 do Printf.bprintf buffer "%d," i done;
  Buffer.truncate buffer 6;
  Buffer.add_substring buffer path 4 5;
  Buffer.add_buffer buffer buffer;
  show [Buffer.contents buffer; Buffer.sub buffer 2 3; String.make 1 (Buffer.nth buffer 6)];
  fails (fun () -> Buffer.sub buffer 20 3)

let () =
  fails (fun () -> path.[14]);
  fails (fun () -> String.sub path 10 5);
  fails (fun () -> String.make (-1) 'x');
  fails (fun () -> String.index path '?');
  fails (fun () -> String.index_from path 15 '/');
  fails (fun () -> Bytes.blit (Bytes.create 2) 0 (Bytes.create 1) 0 2);
  fails (fun () -> Char.chr 256);
  fails (fun () -> char_of_int (-1));
  fails (fun () -> bool_of_string "True")

(* stdout {|
"usr" "local" "" "lib" ""
"a b" "" "" "ab"
"" "aBC" "CAF\195\169 1Z"
"\\000\\b\\127\\255'\\\"\\\\" "\\'" "\"" "\\200"
"u.r.l.c.l./.i." "ok"
"desserts"
9 3 11
true true
false true
1 -1 -25
"hello" "jello" "JE--B" "e-"
-2 65130 254
"1,2,3,local1,2,3,local" "2,3" "l"
Invalid_argument("Buffer.sub")
Invalid_argument("index out of bounds")
Invalid_argument("String.sub / Bytes.sub")
Invalid_argument("Bytes.create")
Not_found
Invalid_argument("String.index_from / Bytes.index_from")
Invalid_argument("Bytes.blit")
Invalid_argument("Char.chr")
Invalid_argument("char_of_int")
Invalid_argument("bool_of_string")
|} *)
