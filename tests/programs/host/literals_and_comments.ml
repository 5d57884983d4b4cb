(* Comments (* nest *), and a closer in a string "*)" or {x| *) |x} does not end one. Nor does '"' start a string. *)
let x' = 0xf_f_ + 0o17 + 0b11 + 1_000
let floats = [1.; 1e3; 1.5E-2; 0x1.8p1; 1_0.2_5; -.1.; - 2.]
let chars = ['\065'; '\x42'; '\o103'; '\\'; '\''; ' '; '\ ']
let text = "tab\t\u{e9}\u{20ac} one \
            line \065\x41"
let raw = {sql|no "escapes" \n or |x} here|sql}

let () =
  Printf.printf "%d %d %ld %Ld\n" x' (-4611686018427387904) 0xFFFF_FFFFl (-9223372036854775808L);
  List.iter (Printf.printf "%g ") floats;
  List.iter print_char chars;
  Printf.printf "\n%s\n%S\n" text (String.sub raw 0 16)

(* stdout {|
1273 -4611686018427387904 -1 -9223372036854775808
1 1000 0.015 3 10.25 -1 -2 ABC\'  
tab	é€ one line AA
"no \"escapes\" \\n "
|} *)
