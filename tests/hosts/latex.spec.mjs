// Exported PDFs in a real pdflatex run. The pages go to test-results/hosts as pictures.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { createLab } from "../../dist/glasslab.mjs";

/** A reader repairs a damaged PDF with no more than a warning, so any warning fails. */
function quietly(program, ...args) {
  const { error, status, stdout, stderr } = spawnSync(program, args, {
    cwd: test.info().outputPath(),
    encoding: "utf8",
  });
  expect(error, "this needs pdflatex and Poppler: on Debian, texlive-latex-base and poppler-utils").toBeUndefined();
  expect([status, stderr, stdout.match(/.*warning.*/i)?.[0]]).toEqual([0, "", undefined]);
  return stdout;
}

test("latex: pdflatex includes every figure of every view, with all its text", async () => {
  const lab = await createLab();
  const included = [];
  for (const { name } of lab.views()) {
    for (const [k, { pdf, svg }] of (await lab.run(name)).figures.entries()) {
      const file = `${name}-${k + 1}.pdf`;
      writeFileSync(test.info().outputPath(file), pdf);
      included.push(`\\includegraphics[width=0.32\\linewidth]{${file}}`);
      const text = quietly("pdftotext", "-raw", file, "-");
      const shown = svg.slice(svg.indexOf("<rect")).replace(/<.+?>/g, "");
      // A character that no font has would be a question mark.
      for (const kind of [/\d/g, /\?/g, /[α-ω]/g])
        expect(text.match(kind)?.sort(), file).toEqual(shown.match(kind)?.sort());
    }
  }
  lab.close();
  const preamble = "\\documentclass{article}\\usepackage{graphicx}\\usepackage[margin=1cm]{geometry}";
  const paper = `${preamble}\\begin{document}\\raggedright\n${included.join("\n")}\n\\end{document}\n`;
  writeFileSync(test.info().outputPath("paper.tex"), paper);
  quietly("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex");
  expect(quietly("pdftotext", "paper.pdf", "-")).toContain("coupling t");
  quietly("pdftoppm", "-png", "-r", "150", "paper.pdf", "page");
});
