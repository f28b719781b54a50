import { captures, firstSign, type Shown, type Signs, wordSet } from "./signs.ts";

/** Of `os`, `sys` and `shutil`, the signs below pick out what does more. */
const COMPUTES = wordSet(`
  __future__ abc argparse array ast base64 binascii bisect calendar cmath codecs collections colorsys configparser
  contextlib copy csv dataclasses datetime decimal difflib enum errno filecmp fnmatch fractions functools glob gzip
  hashlib heapq hmac html inspect io ipaddress itertools json keyword locale logging math mimetypes numbers operator os
  pathlib pickle platform plistlib pprint py_compile queue random re secrets shlex shutil statistics string struct sys
  tempfile textwrap threading time tokenize tomllib traceback typing unicodedata unittest urllib.parse uuid warnings
  wave xml zlib zoneinfo PIL attr bs4 cv2 dateutil docx fitz h5py jax jinja2 jsonschema lightgbm lxml markdown matplotlib
  networkx numba numpy openpyxl packaging pandas pdfplumber plotly polars pptx pyarrow pydantic pymupdf pypdf PyPDF2
  pytest pytz regex rich ruamel scipy seaborn shapely skimage sklearn statsmodels sympy tabulate toml tomli torch tqdm
  xarray xgboost yaml`);

const SIGNS: Signs = [
  [
    "uses the network",
    /\b(?:import|from) +(?:[\w.]+ *, *)*(?:socket|ssl|https?|httpx|requests|urllib(?!\.parse)|urllib3|aiohttp|\w+tplib|imaplib|xmlrpc|webbrowser|websockets?|paramiko|fabric|grpc|boto\w+|google|azure|kubernetes|docker|stripe|twilio|slack\w*|openai|anthropic|wandb|huggingface_hub|psycopg\w*|asyncpg|\w*mysql\w*|pymongo|redis|sqlalchemy|smtp\w+|keyring|dotenv|logging\.handlers)\b|\b(?:urlopen|urlretrieve|hub|fetch_\w+|\w+_url|read_sql\w*|to_sql|\w+_gbq|\w+_clipboard|connect|sendmail|send_mail|from_pretrained|push_to_hub|(?:HTTP|SMTP|Socket)Handler)(?= *[(.])/,
  ],
  [
    "starts another process",
    /\b(?:subprocess|pexpect|pty|ctypes|cffi|popen|create_subprocess\w+|cpp_extension|_syscmd\w+)\b|\bos *\. *(?:system|exec|spawn|posix_spawn|fork|kill|startfile)/,
  ],
  [
    "deletes or moves files",
    /\b(?:unlink|rmdir|rmtree|removedirs|(?:sym|hard)link_to|chmod|drop_all)\b|\.(?:rename|move|move_into) *\((?! *(?:columns|index|\{))|\.delete *\( *\)/,
  ],
  ["reads the environment or a home directory", /\b(?:environb?|getenvb?|expanduser|expandvars|pardir)\b|\.home *\(/],
  [
    "builds the code that it runs",
    /(?<![.\w])(?:eval|exec|compile|getattr|setattr|globals|locals|vars|breakpoint|help)\b(?! *=)|\b(?:importlib|builtins|runpy|marshal|attrgetter|methodcaller|unsafe_load|UnsafeLoader|Unpickler|f_globals|f_builtins)\b|\bpickle\.loads|__(?!(?:name|main|file|version|init|post_init|doc|future|repr|str|len|eq|lt|hash|iter|next|call|enter|exit|getitem|all|slots|pycache)__)\w+__|[^\0-\x7f]/,
  ],
  [
    "uses more of the system than its paths",
    /(?<!\w)(?:os(?!\.(?:path|listdir|scandir|walk|getcwd|makedirs|mkdir|stat|sep|linesep|name|cpu_count|getpid|urandom|fspath|PathLike)\b)|sys(?!\.(?:argv|std\w+|exit|path|version\w*|platform|executable|prefix|maxsize|float_info|getsizeof|setrecursionlimit|exc_info)\b)|shutil(?!\.(?:copy2?|copyfile|which)\b))\b.{0,20}/,
  ],
];

const TOKEN = /#.*|(?<![\w])([rbuft]{0,2})("""|'''|"|')((?:\\[\s\S]|(?!\2)[^\\])*)(\2|$)|["']/gi;
const VARIABLE = /\bos\.(?:environ\[|environ\.get\(|environ\.setdefault\(|getenv\() *["'](\w+)["']/g;
const PLAIN_IMPORT = /\bimport +[\w.]+(?: +as +\w+)?(?: *, *[\w.]+(?: +as +\w+)?)*/g;

export function readPython(text: string): Shown {
  const strings: string[] = [];
  let isTangled = /coding[:=] *(?!utf-?8)\w|\r(?!\n)/i.test(text);
  const named = text.replace(VARIABLE, (found) => (found.includes("[") ? "variable[0" : "variable(0"));
  const code = named
    .replace(TOKEN, (token, prefix?: string, _quote?: string, body?: string, end?: string) => {
      if (token.startsWith("#")) return "";
      isTangled ||= !end;
      strings.push(body ?? "");
      if (!/[ft]/i.test(prefix ?? "")) return '""';
      // What stands between the braces of an f-string is code, and may hold quotes of its own.
      const fields = (body ?? "").replace(/\{\{/g, "{{ ");
      isTangled ||= fields.split("{").length !== fields.split("}").length;
      const inside = fields.replace(/^[^{]*|\}[^{}]*(?=\{|$)/g, " ");
      for (const each of captures(/["']([^"'\s]+)(?=["'])/g, inside)) strings.push(each);
      return `("" ${inside})`;
    })
    .replace(/\\\r?\n|[\t\f ]+/g, " ")
    .replace(/ {2,}/g, " ");

  const froms = captures(/(?<![\w.])from(?: ([\w.]+)|(\.[\w.]*)) ?import\b/g, code);
  const rest = code.replace(/(?<![\w.])from ?[\w.]+ ?import\b/g, "");
  const imports = (rest.match(PLAIN_IMPORT) ?? []).flatMap((line) => line.slice(7).split(/ *, */));
  const modules = [...froms, ...imports.map((each) => each.split(" ")[0] ?? "")];
  // A bare `os` is in doubt everywhere but in `import os`.
  const used = code
    .replace(/\bfrom os\.path import\b/g, "")
    .replace(/(?<=^|[\n;:]) ?import [\w., ]+/g, (line) => line.replace(/\b(?:os|sys|shutil)\b(?! as )/g, "_"));
  const climbs = /\b(?:getcwd|cwd|resolve|abspath|absolute)\b/.test(code) && /\b(?:parents?|dirname)\b/.test(code);
  return {
    doubt:
      firstSign(SIGNS, used) ??
      (isTangled ? "has quotes that cannot be followed" : undefined) ??
      (climbs && !code.includes("__file__") ? "may climb out of its directory" : undefined),
    modules: modules.filter((name) => !COMPUTES.has(name) && !COMPUTES.has(name.split(".")[0] ?? "")),
    variables: captures(VARIABLE, text),
    strings,
    opensFiles:
      /open|Path|File|glob|listdir|scandir|walk|read_|\.read\((?!\))|imread|load(?!s|\(sys\.stdin)|txt|parse\(|Reader|copy|save|write|to_|memmap|file/.test(
        code,
      ),
    writesFiles:
      /write(?<!std(?:out|err)\.write)|Writer|save|\bdump\b|\.to_(?!dict|list|numpy|string|datetime)|tofile|shutil\.copy|touch|mkdir|makedirs|FileIO|FileHandler|memmap/.test(
        code,
      ) ||
      (/open/.test(code) && strings.some((each) => /^(?:[wax][bt+]*|r[bt]?\+b?)$/.test(each))),
  };
}
