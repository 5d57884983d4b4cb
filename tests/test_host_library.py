"""The standard library where it meets the world: input, files, and sizes that a program chooses."""

import pytest


def test_standard_input_is_read_by_lines_and_by_characters(isarek):
    code = """
        let name = read_line () in
        let initial = input_char stdin in
        let count = read_int () in
        Printf.printf "%s %c %d %S" name initial count (In_channel.input_all stdin);
        try ignore (read_line ()) with End_of_file -> print_string " end"
    """
    assert isarek.output(code, input="Ada\nx12\nrest\nof it\n") == r'Ada x 12 "rest\nof it\n" end'


def test_a_file_left_open_is_written_at_the_end(isarek):
    isarek.output('let out = open_out "log.txt" let () = output_string out "kept"')
    assert (isarek.folder / "log.txt").read_text() == "kept"


def test_folders_are_made_listed_and_removed(isarek):
    code = """
        Sys.mkdir "data" 0o755;
        List.iter (fun name -> close_out (open_out (Filename.concat "data" name))) ["b"; "c"];
        Sys.rename "data/c" "data/a";
        Array.iter print_string (Sys.readdir "data");
        Printf.printf " %b %b " (Sys.is_directory "data") (Sys.file_exists "data\\000/a");
        try Sys.rmdir "data" with Sys_error message -> print_string message
    """
    assert isarek.output(code) == "ab true false data: Directory not empty"


def test_a_full_disk_is_reported(isarek):
    assert "No space left" in isarek.error("Out_channel.with_open_text \"/dev/full\" (fun out -> output_char out 'x')")


@pytest.mark.parametrize(
    ("code", "report"),
    [
        ("Array.make (1 lsl 40) 0", "Out_of_memory"),
        ("Array.init (1 lsl 40) Fun.id", "Out_of_memory"),
        ("String.make (1 lsl 40) 'x'", "Out_of_memory"),
        ("Bytes.create max_int", "Invalid_argument"),
        ("really_input_string stdin (1 lsl 40)", "Out_of_memory"),
        ("Printf.sprintf \"%S\" (String.make 70_000_000 'x')", "one call prints at most"),
        ('Printf.sprintf "%*d" max_int 1', "at most 1000000"),
        ('Printf.sprintf "%99999999999d" 1', "%99999999999d"),
    ],
)
def test_a_huge_size_is_refused_and_the_session_goes_on(isarek, code, report):
    assert report in isarek.refusal(code)
