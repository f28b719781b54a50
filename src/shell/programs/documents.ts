import type { UsageTable } from "../calls/usage.ts";
import { CONVERTER, QUESTION, TOOL, toolFor } from "./kinds.ts";

/** Programs that typeset, convert and inspect documents, images, sound and video. */
export const DOCUMENTS: UsageTable = {
  "tex, etex, latex, pdftex, pdflatex, xetex, xelatex, luatex, lualatex, platex, uplatex, tectonic, latexmk": {
    ...TOOL,
    write: "-output-directory -aux-directory -outdir -auxdir -jobname -o",
    // TeX takes any prefix of an option, and its own commands in place of a file.
    unknownWhen:
      /(?:^| )--?(?:sh|enable-w|cnf|lua\b(?!latex)|socket|output-dr|[er] |\w*(?:latex|tex)=|pretex|usepretex|Z|X)|\\(?:write|openout|directlua|input *\{? *[/~.|])/,
  },
  "bibtex, bibtex8, biber, makeindex, makeglossaries, xindy, chktex, lacheck, texcount, detex, latexdiff, synctex":
    TOOL,
  "kpsewhich, fc-list, fc-match": QUESTION,
  "pdfinfo, pdffonts, pdfgrep, pdfsig, diffpdf, identify, ffprobe, mediainfo, soxi, mdls, pngcheck, otfinfo": TOOL,
  "aspell, hunspell, codespell, typos, vale, proselint, cspell, write-good, xmllint, xmlwf, html-validate": TOOL,
  "pdftotext, pdftoppm, pdftocairo, pdftohtml, pdftops, pdfimages, pdfseparate": { ...TOOL, operands: "read edit" },
  "pdfunite, pdfcrop, pdfjam, pdftk, qpdf, ps2pdf, epstopdf, dvips, dvipdfmx, dvisvgm, pdf2svg, latexindent": CONVERTER,
  "img2pdf, ocrmypdf, tesseract, weasyprint, wkhtmltopdf, wkhtmltoimage, ebook-convert, textutil, xsltproc": CONVERTER,
  "asciidoctor, asciidoc, rst2html, markdown, cmark, groff, nroff, mandoc, doxygen, sphinx-build, pdoc": CONVERTER,
  "dos2unix, unix2dos, iconv, msgfmt, msgmerge, xgettext, tidy, ttx, pyftsubset, woff2_compress": CONVERTER,
  split: { ...CONVERTER, unknownWhen: /--f/ },
  mutool: { ...CONVERTER, unknownWhen: /^run/ },
  gs: { ...CONVERTER, unknownWhen: /NOSAFER|DELAYSAFER|--permit|%pipe|[= ]\|/ },
  pandoc: {
    ...TOOL,
    text: "-f -t -V -M --from --to --variable --metadata",
    write: "-o --output --extract-media --log",
    outwardWhen: /(?:^| )https?:\/\//,
    unknownWhen:
      /(?:^| )(?:-[FLd]|--(?:fil|lua|def|pdf-engine-)|--pdf-engine[= ](?!(?:\w*latex|latexmk|tectonic|wkhtmltopdf|weasyprint|typst|context)(?: |$)))|^(?:lua|server)|\.lua\b/,
  },
  typst: { ...toolFor("compile|c|watch|query|fonts"), operands: "edit" },
  quarto: toolFor("render|preview|check|inspect", "publish|add|install"),
  mkdocs: { ...toolFor("build|serve", "gh-deploy"), empties: "-d --site-dir" },
  "mdbook, jekyll, zola, docusaurus, vitepress": {
    ...toolFor("build|serve|test|check|clean|dev|start|preview", "deploy"),
    empties: "-d -o --dest-dir --destination --output-dir --out-dir --outDir",
  },
  hugo: { ...toolFor("|build|server|list|config|version|new", "deploy"), empties: "-d --destination" },
  "soffice, libreoffice": { ...CONVERTER, unknownWhen: /^(?!.*--convert-to)|macro:|vnd\.sun|--accept/ },

  "magick, convert, mogrify, composite, montage, compare, gm": {
    ...CONVERTER,
    unknownWhen: /\b(?:msl|ephemeral|print|x):|(?:^| )(?:\||-script|import|conjure)/i,
  },
  "sips, rsvg-convert, cairosvg, svgo, optipng, oxipng, pngquant, pngcrush, jpegoptim, jpegtran, gifsicle": CONVERTER,
  "cwebp, dwebp, avifenc, heif-convert, vips, potrace, qrencode, iconutil, dot, neato, fdp, sfdp, circo": CONVERTER,
  "mmdc, plantuml, d2, inkscape, sox, lame, flac, oggenc, opusenc, afconvert, mkvmerge, mkvextract, HandBrakeCLI":
    CONVERTER,
  ffmpeg: { ...CONVERTER, read: "-i", outwardWhen: /:\/\/|\b(?:tcp|udp|rtmp|srt):|avfoundation|x11grab|v4l2|alsa/ },
  exiftool: { ...CONVERTER, unknownWhen: /(?:^| )-(?:if|config|p|api|@|userParam)\b|[$]\{/i },

  "csvlook, csvcut, csvgrep, csvstat, csvsort, csvjoin, csvjson, csvformat, in2csv, xsv, datamash, gron, dasel": TOOL,
  "h5ls, h5dump, ncdump, parquet-tools, gdalinfo, ogrinfo, samtools, bcftools, bedtools, seqkit, fastqc": TOOL,
  "gdal_translate, gdalwarp, zstd, unzstd, lz4, brotli, bunzip2, unxz, pigz, csplit, sponge": CONVERTER,
  "bzcat, xzcat, zstdcat, base32, b2sum, sha224sum, sha384sum, sum, shuf, tsort, unexpand, pr, look, colordiff": TOOL,
  "diff3, diffstat, difft, scc, sloccount, lsd, exa, dust, lsattr, getfacl, namei": TOOL,
};
