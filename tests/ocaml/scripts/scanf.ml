(*** a matrix from a file ***)
let name = Filename.temp_file "matrix" ".txt"
let () =
  Out_channel.with_open_text name (fun file -> output_string file "2 3\r\n1.5 2 3\r\n4 5 6e1\r\n");
  let source = Scanf.Scanning.open_in name in
  let rows, columns = Scanf.bscanf source " %d %d" (fun r c -> (r, c)) in
  let matrix = Array.init rows (fun _ -> Array.init columns (fun _ -> Scanf.bscanf source " %f" Fun.id)) in
  Scanf.bscanf source " " ();
  Printf.printf "%g %b\n" (Array.fold_left (Array.fold_left ( +. )) 0. matrix) (Scanf.Scanning.end_of_input source);
  Scanf.Scanning.close_in source;
  Sys.remove name
(*** a picture header ***)
let source = Scanf.Scanning.from_string "P2\n# made by a kernel\n3 1\n255\n0 128 255\n"
let () = Scanf.bscanf source "P%d #%[^\n] %u %u %u" (Printf.printf "%d|%s|%d %d %d\n"); for _ = 1 to 3 do Scanf.bscanf source " %3d" (Printf.printf "%02x") done
(*** a wrapper with a type ***)
let read : 'a 'b. string -> ('a, Scanf.Scanning.in_channel, 'b, 'a -> int, 'a -> int, int) format6 -> 'a -> int = fun text format -> Scanf.sscanf text format
let () = print_int (read "4x5" "%dx%d" ( * ))
(*** chars and bools ***)
let show f = print_endline (try f () with failure -> Printexc.to_string failure)
let () =
  List.iter (fun s -> show (fun () -> Scanf.sscanf s "%C" Char.escaped)) ["'a'"; "'\\n'"; "'\\065'"; "'\\x41'"; "'\\q'"; "'ab'"; "'"; "a"];
  List.iter (fun s -> show (fun () -> Scanf.sscanf s "%B" string_of_bool)) ["true"; "falsey"; "yes"; "tru e"; ""];
  show (fun () -> Scanf.sscanf "xy" "%0c%c%c" (Printf.sprintf "%c%c%c"))
(*** continued strings ***)
let () = Scanf.sscanf "\"one \\\n    two\" 3" "%S %d" (Printf.printf "%s %d\n")
(*** counters ***)
let () = Scanf.sscanf "ab 12\ncd\n" "%s %d%n\n%s\n%l %N %n" (Printf.printf "%s %d %d %s %d %d %d\n")
(*** feeds format ***)
let () = Format.printf "@[<v>"; List.iter (fun line -> Scanf.sscanf line "%s@:%d" (Format.printf "@[<h>%-8s@ %3d@]@,")) ["native:2"; "vulkan:128"]; Format.printf "@]@?"
(*** fixed columns ***)
let () = Scanf.sscanf "20240229T1530#ff8000" "%4d%2d%2dT%2d%2d#%2x%2x%2x" (Printf.printf "%d %d %d %d %d %d %d %d\n")
(*** formats at run time ***)
let () =
  Printf.printf (Scanf.format_from_string "%5x|%-4S|\n" "%d%s") 255 "a";
  Scanf.sscanf_format "\"%.2f\\n\"" "%g" (fun format -> Printf.printf format 2.5);
  (try ignore (Scanf.format_from_string "%s" "%d") with Scanf.Scan_failure cause -> print_endline cause);
  print_endline (Scanf.unescaped "tab\\there \\\"q\\\" \\065")
(*** from a function ***)
let count = ref 0
let source = Scanf.Scanning.from_function (fun () -> incr count; if !count > 12 then raise End_of_file else if !count mod 4 = 0 then ',' else '7')
let () = Scanf.bscanf source "%d,%d,%s" (Printf.printf "%d %d %s\n")
(*** ocaml floats ***)
let () = List.iter (fun text -> List.iter (fun format ->
    print_endline (try Scanf.sscanf text format (Printf.sprintf "%h") with Scanf.Scan_failure _ -> "mismatch" | End_of_file -> "end"))
    ["%F"; "%h"; "%f"])
  ["1."; "1"; "-2.5e3"; "0x1.8p1"; "nan"; "infinity"; "-infinity"; "1e3"; ".5"; ""; "0.25"; "1_000.5"]
(*** options ***)
let () = List.iter (fun line ->
  match Scanf.sscanf_opt line "%d-%d-%d%!" (fun y m d -> y * 10000 + m * 100 + d) with
  | Some n -> Printf.printf "%d\n" n | None -> print_endline "no date") ["2024-02-29"; "2024-02"; "x"; "1-2-3 "]
(*** random numbers ***)
(* Every numeric conversion over random text, with its messages. *)
let alphabet = "0011223789--+..eExXabf_ op"
let attempt text format show =
  print_string (try Scanf.sscanf text format (fun x rest -> show x ^ "|" ^ rest) with failure -> Printexc.to_string failure);
  print_char '\n'
let () =
  for _ = 1 to 700 do
    let text = String.init (Random.int 7) (fun _ -> alphabet.[Random.int (String.length alphabet)]) in
    let each show = List.iter (fun format -> Printf.printf "%S %s: " text (string_of_format format); attempt text format show) in
    each string_of_int [ "%d%s"; "%i%s"; "%u%s"; "%x%s"; "%o%s"; "%2d%s"; "%1d%s"; "%3i%s" ];
    each string_of_float [ "%f%s"; "%3f%s"; "%.1f%s"; "%e%s" ]
  done
(*** random text ***)
let alphabet = "ab-]^\"\"''\\\\n1 \n\r,%@"
let attempt text format =
  Printf.printf "%S %S: " text (string_of_format format);
  print_endline (try Scanf.sscanf text format (Printf.sprintf "%S %S") with failure -> Printexc.to_string failure)
let () =
  for _ = 1 to 700 do
    let text = String.init (Random.int 7) (fun _ -> alphabet.[Random.int (String.length alphabet)]) in
    List.iter (attempt text)
      [ "%s %s"; "%2s%s"; "%s@,%s"; "%[a-b]%s"; "%[^]a]%s"; "%[ab-]@,%s"; "%s@\n%s%!"; "%S%s"; "%[^\r\n]\n%s"; "%[%%@]%s"; "%1s@,%s"; "%s@%%%s"; "%_c%s@ %s" ]
  done
(*** readers ***)
let point source = Scanf.bscanf source " (%d, %d)" (fun x y -> (x, y))
let () = Scanf.sscanf "(1, 2) to (30, 40) via (0, 0)" "%r to%r via%_r" point point point (fun (a, b) (c, d) -> Printf.printf "%d %d\n" (c - a) (d - b))
(*** recovery ***)
let () = print_endline (Scanf.ksscanf "12 x" (fun source failure -> Scanf.bscanf source "%s" Fun.id ^ Printexc.to_string failure) "%d %d" (fun _ _ -> "fine"))
(*** settings ***)
let parse line = Scanf.sscanf line " %[^= ] = %[^\n]" (fun key value -> (key, value))
let () = List.iter (fun (k, v) -> Printf.printf "[%s] [%s]\n" k v) (List.map parse ["a=1"; "  long_name =  two words"; "e="])
(*** sized integers ***)
let () =
  Scanf.sscanf "2147483647 -9000000000 ffffffff" "%ld %Ld %lx" (Printf.printf "%ld %Ld %ld\n");
  try Scanf.sscanf "99999999999999999999" "%d" print_int with failure -> print_endline (Printexc.to_string failure)
(*** the receivers exceptions pass ***)
let () = try Scanf.sscanf "1" "%d" (fun _ -> failwith "mine") with Failure text -> print_endline text
(*** until the end ***)
let source = Scanf.Scanning.from_string "3 1 4 1 5\n9 2 6\n"
let rec total sum = match Scanf.bscanf source " %d" Fun.id with n -> total (sum + n) | exception End_of_file -> sum
let () = Printf.printf "%b " (Scanf.Scanning.beginning_of_input source); print_int (total 0); print_string (Scanf.Scanning.name_of_input source)
