type json = Null | Bool of bool | Number of float | Text of string | Items of json list | Fields of (string * json) list
type 'a parser = { run : string -> int -> ('a * int, int * string) result }

let return x = { run = (fun _ at -> Ok (x, at)) }
let ( >>= ) p f = { run = (fun s at -> match p.run s at with Ok (x, at) -> (f x).run s at | Error _ as e -> e) }
let ( let* ) = ( >>= )
let ( <$> ) f p = p >>= fun x -> return (f x)
let ( *> ) a b = a >>= fun _ -> b
let ( <* ) a b = a >>= fun x -> b *> return x
let ( <|> ) a b = { run = (fun s at -> match a.run s at with Error (stop, _) when stop = at -> b.run s at | r -> r) }
let delay make = { run = (fun s at -> (make ()).run s at) }

let satisfy name test =
  { run = (fun s at -> if at < String.length s && test s.[at] then Ok (s.[at], at + 1) else Error (at, name)) }

let rec many p = (let* x = p in List.cons x <$> many p) <|> return []
let some p = let* x = p in List.cons x <$> many p
let text_of chars = String.of_seq (List.to_seq chars)
let char c = satisfy (Printf.sprintf "%C" c) (( = ) c)
let symbol c = char c <* many (char ' ')
let word w value = String.fold_right (fun c rest -> char c *> rest) w (return value)
let separated p = (let* x = p in List.cons x <$> many (symbol ',' *> p)) <|> return []
let quoted = char '"' *> (text_of <$> many (satisfy "text" (( <> ) '"'))) <* symbol '"'

let rec json () =
  let number = some (satisfy "a value" (String.contains "-.0123456789e")) in
  let field = let* key = quoted <* symbol ':' in (fun v -> (key, v)) <$> delay json in
  word "null" Null <|> word "true" (Bool true) <|> word "false" (Bool false)
  <|> ((fun s -> Text s) <$> quoted)
  <|> (symbol '[' *> ((fun l -> Items l) <$> separated (delay json)) <* symbol ']')
  <|> (symbol '{' *> ((fun l -> Fields l) <$> separated field) <* symbol '}')
  <|> ((fun digits -> Number (float_of_string (text_of digits))) <$> number)

let rec show = function
  | Null -> "null"
  | Bool b -> string_of_bool b
  | Number x -> Printf.sprintf "%g" x
  | Text s -> Printf.sprintf "%S" s
  | Items l -> "[" ^ String.concat "," (List.map show l) ^ "]"
  | Fields l -> "{" ^ String.concat "," (List.map (fun (k, v) -> k ^ ":" ^ show v) (List.sort compare l)) ^ "}"

let () =
  [{|{"b": [1, -2.5e3, null], "a": {"deep": [[], true]}}|}; {|[1, 2|}; {|{"a" 1}|}]
  |> List.iter (fun source ->
         match (json ()).run source 0 with
         | Ok (value, _) -> print_endline (show value)
         | Error (at, wanted) -> Printf.printf "expected %s at %d\n" wanted at)

(* stdout {|
{a:{deep:[[],true]},b:[1,-2500,null]}
expected ']' at 5
expected ':' at 5
|} *)
