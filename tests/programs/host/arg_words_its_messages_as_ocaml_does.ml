let specs = Arg.align [("-n", Arg.Int ignore, "<int> the size"); ("-v", Arg.Unit ignore, " loud");("-hid", Arg.Unit ignore, ""); ("-f", Arg.Float ignore, "x\ty z\nmore");("-b", Arg.Bool ignore, "nospace"); ("-s", Arg.Symbol (["a";"b"], ignore), " pick one");("-t", Arg.Tuple [Arg.Int ignore; Arg.Int ignore], " two"); ("-r", Arg.Rest ignore, " rest")]
let t a = try Arg.parse_argv ~current:(ref 0) (Array.of_list ("p"::a)) specs (fun s -> if s = "bad" then raise (Arg.Bad "no good")) "usage"; print_endline "ok" with Arg.Bad m -> print_endline ("Bad " ^ List.hd (String.split_on_char '\n' m)) | Arg.Help m -> print_string ("Help " ^ m)
let () = List.iter t [["-help"];["-x"];["-x=3"];["-n"];["-n";"z"];["-n=z"];["-n=3"];["-v=3"];["-f";"q"];["-b";"q"];["-s";"q"];["bad"];["-"];["-t=1";"2"];["-t";"1"];["-r=1"];["--help=3"];[""]];
print_string (Arg.usage_string ["-a", Arg.Unit ignore, "doc"; "-s", Arg.Symbol ([], ignore), "doc";"-help", Arg.Unit ignore, "mine"] "u");
print_string (Arg.usage_string (Arg.align ~limit:6 ["-a", Arg.Unit ignore, "AAAAAA doc"; "-b", Arg.Unit ignore, " doc"; "-ss", Arg.Symbol (["a"], ignore), "X doc";"-st", Arg.Symbol (["a"], ignore), "doc"]) "u")

(* stdout {|
Help usage
  -n <int>  the size
  -v        loud
  -f x      y z
more
  -b nospace
  -s {a|b}
            pick one
  -t        two
  -r        rest
  -help     Display this list of options
  --help    Display this list of options
Bad p: unknown option '-x'.
Bad p: unknown option '-x=3'.
Bad p: option '-n' needs an argument.
Bad p: wrong argument 'z'; option '-n' expects an integer.
Bad p: wrong argument 'z'; option '-n=z' expects an integer.
ok
Bad p: wrong argument '3'; option '-v=3' expects no argument.
Bad p: wrong argument 'q'; option '-f' expects a float.
Bad p: wrong argument 'q'; option '-b' expects a boolean.
Bad p: wrong argument 'q'; option '-s' expects one of: a b.
Bad p: no good.
Bad p: unknown option '-'.
Bad p: wrong argument '1'; option '-t=1' expects no argument.
Bad p: option '-t' needs an argument.
Bad p: wrong argument '1'; option '-r=1' expects no argument.
Bad p: wrong argument '3'; option '--help=3' expects no argument.
ok
u
  -a doc
  -s <none>doc
  -help mine
  --help  Display this list of options
u
  -a AAAAAA doc
  -b     doc
  -ss {a}
       X doc
  -st {a}
      doc
  -help  Display this list of options
  --help  Display this list of options
|} *)
