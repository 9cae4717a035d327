import pytest

from tokcensus.errors import TokcensusError
from tokcensus.sources.repo_lists import read_repos_file
from tokcensus.sources.repo_names import distinct_repos, parse_repo


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        (" t5-small ", "t5-small"),
        ("a/b@refs/pr/1", "a/b@refs/pr/1"),
        ("https://huggingface.co/a/b/?library=x#use", "a/b"),
        ("hf.co/a/b/tree/refs/pr/1", "a/b@refs/pr/1"),
        ("hf.co/a/b/blob/main/tokenizer.json", "a/b"),
        ("https://huggingface.co/a/b/tree/v1.0", "a/b@v1.0"),
        ("https://huggingface.co/t5-small/tree/main", "t5-small"),
    ],
)
def test_parse_repo(text, spec):
    assert parse_repo(text) == spec


@pytest.mark.parametrize(
    "text", ["", "a/b/c", "../x", "a b", "a/b@..", "https://huggingface.co/datasets/a/b"]
)
def test_what_is_no_model_is_refused(text):
    with pytest.raises(TokcensusError):
        parse_repo(text)


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf# caf\xe9\r\n\r\n  a/b  # first\r\nc/d\r\nA/B\r\n",
        "a/b\nhttps://huggingface.co/c/d\n".encode("utf-16"),
        b'downloads,model_id\n5,"a/b"\n,\n7,c/d\n',
        b"My models;;\nsep=;\nRank;Repo ID;Note\n1;a/b;x/y\n2;c/d;\n",
        b"a/b\t12\nc/d\t3",
        b"a/b, c/d,",
        b"```csv\nrepo,downloads\n,a month\na/b,1\nc/d,2\nTotal,3\n```",
        b'repo,note\r\na/b,"first line\r\nx/y # no comment\r\n\r\n```\r\n""last"""\r\nc/d,\r\n',
        b'"Downloads,\n30 days";"Model"\n1,5;"a/b"  # mine\n2,5;c/d',
        b'note,repo\n"see #1",a/b\n,c/d\n',
        b'a/b,"two\nlines"\nc/d\n',
        b'# old, "do not use\na/b\nc/d # or "this"\n',
        b'repo,note\na/b,"never closed\nc/d,"closed"\n',
        b"a/b;1,5\nc/d\t2\n",
        b'"a/b";"c/d"\n',
        b"Model,Link\nT5,https://huggingface.co/a/b\nDonut,https://huggingface.co/c/d\n",
        b"id,model_path\n1,a/b\n2,c/d\n",
        b"name,hf_repo\nsummarizer,a/b\nreceipts,c/d\n",
        b"author,model\na,b\nc,d\n",
        b",0\n0,a/b\n1,c/d\n",
        b"Title;Where;Checked\nT5;a/b;1/2\nDonut;c/d;N/A\n",
        b"Link\nhf.co/a/b\nhf.co/c/d\n",
        b",0\n#REF!,a/b\n1,c/d\n",
        b"author,model,finetuned_from\na,b,x/y\nc,d,x/y\n",
        b"T5,a/b\nDonut,c/d\n",
        b"model,base_model,url\na/b,x/y,https://hf.co/a/b\nc/d,x/z,https://hf.co/c/d\n",
        b"model_id,path\n1,a/b\n2,c/d\n",
        b"repo_id|n\na/b|1\nrepo_id|n\nc/d|2\n",
        pytest.param(b'repo,card\na/b,"' + b"text\n" * 50_000 + b'"\nc/d,\n', id="a long cell"),
    ],
)
def test_lists_as_people_save_them(tmp_path, data):
    (tmp_path / "list").write_bytes(data)
    assert distinct_repos(read_repos_file(tmp_path / "list")) == ("a/b", "c/d")


def test_a_csv_may_pin_revisions(tmp_path):
    (tmp_path / "list").write_text("repo_id,revision\na/b,abc\nc/d,\n")
    assert read_repos_file(tmp_path / "list") == ["a/b@abc", "c/d"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a/b\nnot an id\n", "line 2"),
        ('# mine\n\nrepo,note\na/b,"one\ntwo"\nnot an id,"three\nfour"\n', "line 6: 'not an id'"),
        ("name,teacher,student\nx,a/b,c/d\n", "ambiguous"),
        ("model,url\na/b,https://hf.co/c/d\n", "ambiguous which of the columns model and url"),
        (",0\n0,\n1,\n", "0 is a number"),
        ("model,dataset\nt5-small,allenai/c4\n", "ambiguous"),
        ("Model,Baseline URL\nT5,https://huggingface.co/a/b\n", "ambiguous"),
        ("Model,Link\nT5,https://github.com/a/b\n", "ambiguous"),
        ("Model,Link\nT5,[t5](https://huggingface.co/a/b)\n", "ambiguous"),
        ("gpt2\nt5-small, a/b\nt5-base, c/d\n", "ambiguous"),
        ("# none\n", "names no repos"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "list").write_text(text)
    with pytest.raises(TokcensusError, match=cause):
        read_repos_file(tmp_path / "list")


def test_two_revisions_of_one_repo_are_refused():
    with pytest.raises(TokcensusError, match="two revisions"):
        distinct_repos(["a/b@v1", "a/b@v2"])


def test_old_ids_with_no_owner_are_ids_too(tmp_path):
    (tmp_path / "list").write_text("author,model,task\nopenai,gpt2,N/A\ngoogle,a/b,text\n")
    assert read_repos_file(tmp_path / "list") == ["gpt2", "a/b"]
    (tmp_path / "list").write_text("gpt2\nt5-small\nt5-base, a/b\n")
    assert read_repos_file(tmp_path / "list") == ["gpt2", "t5-small", "t5-base", "a/b"]
