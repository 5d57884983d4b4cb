(*** a typical program ***)
let size = ref 8 and rate = ref 0.1 and name = ref "" and loud = ref true and files = ref []
let options = ["-n", Arg.Set_int size, "N size"; "--rate", Arg.Set_float rate, "R rate"; "-o", Arg.Set_string name, "F file"; "-q", Arg.Clear loud, " quiet"]
let () = Arg.parse_argv [|"p"; "a"; "-n"; "-3"; "--rate=2.5"; "-q"; "-o"; "-x"; "b"|] options (fun f -> files := f :: !files) "";
  Printf.printf "%d %g %s %b %s %d\n" !size !rate !name !loud (String.concat "," !files) !Arg.current
(*** alignment ***)
let () = print_string (Arg.usage_string (Arg.align ["--iterations", Arg.Int ignore, "<count> How many"; "-v", Arg.Unit ignore, " Say more"; "-d", Arg.String ignore, "<a device>\tWhere"; "-x", Arg.Unit ignore, "X   spaced"]) "usage: p")
(*** messages ***)
let specs = Arg.align [("-n", Arg.Int ignore, "<int> the size"); ("-v", Arg.Unit ignore, " loud");("-hid", Arg.Unit ignore, ""); ("-f", Arg.Float ignore, "x\ty z\nmore");("-b", Arg.Bool ignore, "nospace"); ("-s", Arg.Symbol (["a";"b"], ignore), " pick one");("-t", Arg.Tuple [Arg.Int ignore; Arg.Int ignore], " two"); ("-r", Arg.Rest ignore, " rest")]
let t a = try Arg.parse_argv ~current:(ref 0) (Array.of_list ("p"::a)) specs (fun s -> if s = "bad" then raise (Arg.Bad "no good")) "usage"; print_endline "ok" with Arg.Bad m -> print_endline ("Bad " ^ List.hd (String.split_on_char '\n' m)) | Arg.Help m -> print_string ("Help " ^ m)
let () = List.iter t [["-help"];["-x"];["-x=3"];["-n"];["-n";"z"];["-n=z"];["-n=3"];["-v=3"];["-f";"q"];["-b";"q"];["-s";"q"];["bad"];["-"];["-t=1";"2"];["-t";"1"];["-r=1"];["--help=3"];[""]];
print_string (Arg.usage_string ["-a", Arg.Unit ignore, "doc"; "-s", Arg.Symbol ([], ignore), "doc";"-help", Arg.Unit ignore, "mine"] "u");
print_string (Arg.usage_string (Arg.align ~limit:6 ["-a", Arg.Unit ignore, "AAAAAA doc"; "-b", Arg.Unit ignore, " doc"; "-ss", Arg.Symbol (["a"], ignore), "X doc";"-st", Arg.Symbol (["a"], ignore), "doc"]) "u")
(*** own help and positions ***)
let () = let current = ref 1 in
  Arg.parse_argv ~current [|"tool"; "sub"; "-help"; "x"|] ["-help", Arg.Unit (fun () -> Printf.printf "mine at %d " !current), ""] (fun w -> Printf.printf "%s at %d" w !current) ""
(*** response files ***)
let name = Filename.temp_file "words" ""
let () = Arg.write_arg name [|"-n"; "5"; ""; "two words"|];
  let words = ref [|"p"; "-args"; name; "last"|] in
  Arg.parse_and_expand_argv_dynamic (ref 0) words (ref ["-args", Arg.Expand Arg.read_arg, ""; "-n", Arg.Int print_int, ""]) (Printf.printf "[%s]") "";
  Arg.write_arg0 name [|"a\nb"; "c"|]; Printf.printf "%d %d" (Array.length !words) (Array.length (Arg.read_arg0 name)); Sys.remove name
(*** subcommands ***)
let options = ref []
let command = function "add" -> options := ["-f", Arg.Unit (fun () -> print_string "forced "), "force"] | other -> Printf.printf "%s " other
let () = Arg.parse_argv_dynamic ~current:(ref 0) [|"git"; "add"; "-f"; "file"|] options command "git"
(*** the rest ***)
let run spec = Arg.parse_argv ~current:(ref 0) [|"p"; "a"; "--"; "-b"; "c"|] ["--", spec, "rest"] print_string ""
let () = run (Arg.Rest (Printf.printf "<%s>")); run (Arg.Rest_all (fun all -> print_int (List.length all)))
(*** tuples and symbols ***)
let () = Arg.parse_argv ~current:(ref 0) [|"p"; "-at"; "3"; "4.5"; "true"; "-on"; "gpu"|]
  ["-at", Arg.Tuple [Arg.Int print_int; Arg.Float print_float; Arg.Bool (Printf.printf "%b")], ""; "-on", Arg.Symbol (["cpu"; "gpu"], print_string), ""] ignore ""
