import './file-drop.css';
import { UploadIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface FileDropProps {
  label: string;
  hint: string;
  accept?: string;
  multiple?: true;
  onFiles: (files: File[]) => void;
}

/** The browser's own input, stretched over a box: it takes clicks, keys and dropped files. */
export function FileDrop({ label, hint, onFiles, ...input }: FileDropProps): ReactNode {
  return (
    <label className="file-drop">
      <UploadIcon size={18} />
      <span>
        <strong>{label}</strong>
        <span className="muted">{hint}</span>
      </span>
      <input
        type="file"
        {...input}
        onChange={({ currentTarget }) => {
          const files = [...(currentTarget.files ?? [])];
          // So that the same file can be chosen again once it is mended.
          currentTarget.value = '';
          if (files.length > 0) onFiles(files);
        }}
      />
    </label>
  );
}
