# Anything that would fetch from the network (a theme's fonts, MathJax, HTML cell output) is off.
project:
  type: default
format:
  html:
    minimal: true
    embed-resources: true
    html-math-method: mathml
    css: [theme.css, page.css, players.css]
    document-css: false
    toc: true
    toc-depth: 2
    number-sections: true
    number-depth: 2
    tbl-colwidths: false
    include-after-body: page.html
    include-in-header:
      text: '<link rel="icon" href="data:,">'
lang: en
execute:
  echo: false
  output: asis
