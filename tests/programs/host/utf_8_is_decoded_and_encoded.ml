let rec decode text i = if i = String.length text then [] else let d = String.get_utf_8_uchar text i in Uchar.utf_decode_uchar d :: decode text (i + Uchar.utf_decode_length d)
let () = let b = Buffer.create 9 in List.iter (Buffer.add_utf_8_uchar b) (List.rev (decode "naïve → 日本\xff" 0)); print_endline (Buffer.contents b)

(* stdout {|
�本日 → evïan
|} *)
