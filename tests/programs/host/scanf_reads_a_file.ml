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

(* stdout {|
75.5 true
|} *)
