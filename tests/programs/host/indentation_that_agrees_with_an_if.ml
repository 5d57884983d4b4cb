let f a b =
  if a then print_string "a"; print_string "b";
  if a then
    print_string "c";
  if b then begin
    print_string "d";
    print_string "e"
  end;
  (if a then
     let s = "f" in
     print_string s);
  if a then
    if b then print_string "g"
    else print_string "h";
  if not a then ()
  else if b then () else
  let s = "i" in
  print_string s;
  print_newline ()

let () = if true then f true false;
         print_endline "end"

(* stdout {|
abcfhi
end
|} *)
