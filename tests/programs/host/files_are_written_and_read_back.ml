let fails f = print_endline (try ignore (f ()); "no failure" with e -> Printexc.to_string e)
let name = Filename.temp_file "notes" ".txt"

let () =
  let out = open_out name in
  Printf.fprintf out "%s %d\n\n" "first" 1;
  flush_all ();
  print_endline (In_channel.with_open_text name input_line);
  output_byte out 0;
  close_out out;
  close_out out;
  fails (fun () -> output_string out "late"; flush out);
  let out = open_out_gen [Open_append; Open_creat] 0o644 name in
  output_string out "no newline";
  close_out out

let () =
  let input = open_in name in
  (try while true do Printf.printf "%S\n" (input_line input) done with End_of_file -> print_endline "end");
  seek_in input 2;
  let part = really_input_string input 3 in
  Printf.printf "%s %d %d\n" part (pos_in input) (in_channel_length input);
  fails (fun () -> really_input_string input 100);
  close_in input;
  fails (fun () -> input_char input)

let () =
  Out_channel.with_open_text name (fun out -> for i = 1 to 5000 do Printf.fprintf out "%d\n" i done);
  Printf.printf "%d\n" (String.length (In_channel.with_open_bin name In_channel.input_all));
  Printf.printf "%d\n" (List.length (In_channel.with_open_text name In_channel.input_lines));
  Sys.remove name;
  Printf.printf "%b %s\n" (Sys.file_exists name) (Filename.extension name);
  fails (fun () -> open_in "no/such/file");
  fails (fun () -> In_channel.with_open_text "." input_line);
  fails (fun () -> Sys.getenv "NO SUCH VARIABLE")

let () =
  ["a/b.tar.gz"; "/a/b//"; "/"; ""; ".profile"; "a.d/b"; "//x"; "x."]
  |> List.iter (fun path ->
         Filename.(Printf.printf "%S %S %S %S\n" (dirname path) (basename path) (extension path) (concat path "z")))

(* stdout {|
first 1
Sys_error("Bad file descriptor")
"first 1"
""
"\000no newline"
end
rst 5 20
End_of_file
Sys_error("Bad file descriptor")
23893
5000
false .txt
Sys_error("no/such/file: No such file or directory")
Sys_error("Is a directory")
Not_found
"a" "b.tar.gz" ".gz" "a/b.tar.gz/z"
"/a" "b" "" "/a/b//z"
"/" "/" "" "/z"
"." "." "" "z"
"." ".profile" "" ".profile/z"
"a.d" "b" "" "a.d/b/z"
"/" "x" "" "//x/z"
"." "x." "." "x./z"
|} *)
