type token = { letter : char; count : int }

let class_of = function
  | 'a' .. 'z' | 'A' .. 'Z' -> 'L'
  | '0' .. '9' as digit -> Char.unsafe_chr (Char.code digit + 17)
  | '\128' .. '\255' -> '^'
  | c -> max c ' '

let separator = ref ','
let answer (wanted : char) code =
  let c = Char.unsafe_chr code in
  let token = { letter = Char.uppercase_ascii c; count = compare c wanted } in
  if c = !separator then -1
  else if (token.letter, token.count) < ('M', 0) then int_of_char (class_of c)
  else token.count + Char.compare token.letter 'M'

let%kernel classify wanted (out : int32 vector) = out.(global_idx_x) <- answer wanted (global_idx_x - 40)
let%kernel spell (text : uint8 vector) = Printf.printf "%2c" (Char.lowercase_ascii (Char.chr text.(global_idx_x)))

let () =
  let out = Vector.create Int32 320 in
  List.iter (fun (wanted, next) ->
    separator := next;
    classify ~threads:320 wanted out;
    Printf.printf "%b " (List.map Int32.to_int (Vector.to_list out) = List.init 320 (fun i -> answer wanted (i - 40))))
    [('m', ';'); ('\255', '\200')];
  spell ~threads:3 (Vector.init UInt8 3 (fun i -> Char.code "GPU".[i]));
  print_newline ()

(* stdout {|
true true  g p u
|} *)
