import { Monitor, Moon, Sun } from "lucide-react";
import { type ReactNode, useState } from "react";

const KEY = "throughline.theme";

const THEMES = [
  ["system", "Follow the system's theme", Monitor],
  ["light", "Light theme", Sun],
  ["dark", "Dark theme", Moon],
] as const;

export function applyTheme(): string {
  const theme = localStorage.getItem(KEY) ?? "system";
  document.documentElement.dataset.theme = theme;
  return theme;
}

export function ThemeSwitch(): ReactNode {
  const [current, setCurrent] = useState(applyTheme);
  const choose = (theme: string): void => {
    localStorage.setItem(KEY, theme);
    setCurrent(applyTheme());
  };
  return (
    <div className="themes">
      {THEMES.map(([theme, label, Icon]) => (
        <button key={theme} type="button" title={label} aria-pressed={theme === current} onClick={() => choose(theme)}>
          <Icon />
          <span className="unseen">{label}</span>
        </button>
      ))}
    </div>
  );
}
