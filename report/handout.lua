-- The handout is the report's lesson without its links, its prompts to press things, and these tables:
local LEFT_OUT = {
  ["tbl-kernel-runs"] = true,
  ["tbl-outcomes"] = true,
  ["tbl-d11"] = true,
  ["tbl-variants"] = true,
  ["tbl-fair"] = true,
  ["tbl-fading"] = true,
}

function Div(div)
  if LEFT_OUT[div.identifier] or div.classes:includes("try") or div.classes:includes("screen-only") then
    return {}
  end
end

function Link(link)
  return link.target:sub(1, 1) == "#" and {} or nil
end
